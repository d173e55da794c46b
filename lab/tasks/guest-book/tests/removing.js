const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("GuestBook: removing", () => {
  let book, host, alice, bob;

  beforeEach(async () => {
    [host, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("GuestBook");
    book = await factory.deploy();
    await book.connect(alice).sign("Lovely");
  });

  it("lets the host remove an entry, once", async () => {
    await book.connect(bob).sign("Cold");
    await book.connect(host).remove(alice.address);
    await expect(book.connect(host).remove(alice.address)).to.be.reverted;
    expect(await book.messageOf(alice.address)).to.equal("");
    expect(await book.entryCount()).to.equal(1);
  });

  it("lets guests remove only their own entry, and sign again", async () => {
    await expect(book.connect(bob).remove(alice.address)).to.be.reverted;
    await book.connect(alice).remove(alice.address);
    await book.connect(alice).sign("Back again");
    expect(await book.entryCount()).to.equal(1);
  });
});
