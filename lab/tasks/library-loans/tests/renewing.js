const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const HOUR = 60 * 60;
const DAY = 24 * 60 * 60;
const FINE = 20;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("LibraryLoans: renewing", () => {
  let library, librarian, alice, bob;

  beforeEach(async () => {
    [librarian, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("LibraryLoans");
    library = await factory.deploy(FINE);
    await library.connect(librarian).addBook("Emma");
    await library.connect(alice).borrow(1);
  });

  it("adds 14 days to the due date", async () => {
    await wait(5 * DAY);
    await library.connect(alice).renew(1);
    await wait(22 * DAY);
    expect(await library.fineOf(1)).to.equal(0);
    await wait(3 * DAY + HOUR);
    expect(await library.fineOf(1)).to.equal(2 * FINE);
  });

  it("lets the borrower renew once in each loan", async () => {
    await expect(library.connect(bob).renew(1)).to.be.reverted;
    await library.connect(alice).renew(1);
    await expect(library.connect(alice).renew(1)).to.be.reverted;
    await library.connect(alice).returnBook(1);
    await library.connect(bob).borrow(1);
    await library.connect(bob).renew(1);
  });

  it("does not renew an overdue book", async () => {
    await wait(14 * DAY + HOUR);
    await expect(library.connect(alice).renew(1)).to.be.reverted;
  });
});
