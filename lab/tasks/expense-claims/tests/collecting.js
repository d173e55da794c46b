const { expect } = require("chai");
const { ethers } = require("hardhat");

const LIMIT = 500;

describe("ExpenseClaims: collecting", () => {
  let expenses, manager, director, alice, bob;

  beforeEach(async () => {
    [, manager, director, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ExpenseClaims");
    expenses = await factory.deploy(manager.address, director.address, LIMIT);
    await expenses.connect(alice).submitClaim(300);
  });

  it("pays an approved claim to its claimant, once", async () => {
    await expenses.connect(bob).fund({ value: 1000 });
    await expect(expenses.connect(alice).collect(1)).to.be.reverted;
    await expenses.connect(manager).approve(1);
    await expect(expenses.connect(bob).collect(1)).to.be.reverted;
    await expect(await expenses.connect(alice).collect(1)).to.changeEtherBalance(alice, 300);
    expect(await expenses.isPayable(1)).to.equal(false);
    await expect(expenses.connect(alice).collect(1)).to.be.reverted;
  });

  it("keeps a claim payable while the float is short", async () => {
    await expenses.connect(manager).approve(1);
    await expect(expenses.connect(bob).fund()).to.be.reverted;
    await expenses.connect(bob).fund({ value: 299 });
    await expect(expenses.connect(alice).collect(1)).to.be.reverted;
    expect(await expenses.isPayable(1)).to.equal(true);
    await expenses.connect(bob).fund({ value: 1 });
    await expect(await expenses.connect(alice).collect(1)).to.changeEtherBalance(alice, 300);
  });
});
