const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const HOUR = 60 * 60;
const DAY = 24 * 60 * 60;
const FINE = 20;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("LibraryLoans: fines", () => {
  let library, librarian, alice;

  beforeEach(async () => {
    [librarian, alice] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("LibraryLoans");
    library = await factory.deploy(FINE);
    await library.connect(librarian).addBook("Emma");
    await library.connect(alice).borrow(1);
  });

  it("charges nothing for part of a day", async () => {
    await wait(14 * DAY + 12 * HOUR);
    expect(await library.fineOf(1)).to.equal(0);
    await library.connect(alice).returnBook(1);
  });

  it("passes the fine to the librarian and gives change", async () => {
    await wait(17 * DAY + HOUR);
    await expect(library.connect(alice).returnBook(1, { value: 3 * FINE - 1 })).to.be.reverted;
    await expect(
      await library.connect(alice).returnBook(1, { value: 5 * FINE }),
    ).to.changeEtherBalances([librarian, alice], [3 * FINE, -3 * FINE]);
  });
});
