const { expect } = require("chai");
const { ethers } = require("hardhat");

const LIMIT = 500;

describe("ExpenseClaims: approving", () => {
  let expenses, manager, director, alice, bob;

  beforeEach(async () => {
    [, manager, director, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ExpenseClaims");
    expenses = await factory.deploy(manager.address, director.address, LIMIT);
  });

  it("takes claims above zero from anyone but the approvers", async () => {
    await expect(expenses.connect(alice).submitClaim(0)).to.be.reverted;
    await expect(expenses.connect(manager).submitClaim(10)).to.be.reverted;
    await expect(expenses.connect(director).submitClaim(10)).to.be.reverted;
    await expect(expenses.connect(manager).approve(1)).to.be.reverted;
    await expenses.connect(alice).submitClaim(10);
    expect(await expenses.isPayable(1)).to.equal(false);
  });

  it("needs only the manager up to the limit", async () => {
    await expenses.connect(alice).submitClaim(LIMIT);
    await expect(expenses.connect(alice).approve(1)).to.be.reverted;
    await expect(expenses.connect(director).approve(1)).to.be.reverted;
    await expenses.connect(manager).approve(1);
    expect(await expenses.isPayable(1)).to.equal(true);
    await expect(expenses.connect(director).reject(1)).to.be.reverted;
  });

  it("needs the manager and then the director above the limit", async () => {
    await expenses.connect(alice).submitClaim(LIMIT + 1);
    await expect(expenses.connect(director).approve(1)).to.be.reverted;
    await expenses.connect(manager).approve(1);
    expect(await expenses.isPayable(1)).to.equal(false);
    await expect(expenses.connect(manager).approve(1)).to.be.reverted;
    await expenses.connect(director).approve(1);
    expect(await expenses.isPayable(1)).to.equal(true);
  });

  it("lets the awaited approver reject for good", async () => {
    await expenses.connect(alice).submitClaim(10);
    await expect(expenses.connect(director).reject(1)).to.be.reverted;
    await expenses.connect(manager).reject(1);
    await expect(expenses.connect(manager).approve(1)).to.be.reverted;
    await expenses.connect(bob).submitClaim(LIMIT + 1);
    await expenses.connect(manager).approve(2);
    await expect(expenses.connect(manager).reject(2)).to.be.reverted;
    await expenses.connect(director).reject(2);
    await expect(expenses.connect(director).approve(2)).to.be.reverted;
  });
});
