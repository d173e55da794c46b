const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("GuestBook: writing", () => {
  let book, alice, bob;

  beforeEach(async () => {
    [, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("GuestBook");
    book = await factory.deploy();
  });

  it("keeps one entry for each guest", async () => {
    await book.connect(alice).sign("Lovely");
    await book.connect(bob).sign("Cold");
    await expect(book.connect(alice).sign("Again")).to.be.reverted;
    expect(await book.messageOf(alice.address)).to.equal("Lovely");
    expect(await book.entryCount()).to.equal(2);
  });

  it("edits only an entry that exists", async () => {
    await book.connect(alice).sign("Lovely");
    await book.connect(alice).edit("Superb");
    await expect(book.connect(bob).edit("Cold")).to.be.reverted;
    expect(await book.messageOf(alice.address)).to.equal("Superb");
    expect(await book.entryCount()).to.equal(1);
  });

  it("takes from 1 to 140 bytes", async () => {
    await expect(book.connect(alice).sign("")).to.be.reverted;
    await expect(book.connect(alice).sign("a".repeat(141))).to.be.reverted;
    await book.connect(alice).sign("a".repeat(140));
    await expect(book.connect(alice).edit("")).to.be.reverted;
    await expect(book.connect(alice).edit("a".repeat(141))).to.be.reverted;
    await book.connect(alice).edit("a");
  });
});
