const { expect } = require("chai");
const { ethers } = require("hardhat");

const NOBODY = ethers.constants.AddressZero;
const DEPOSIT = 500;

describe("Lockers: taking", () => {
  let lockers, alice, bob;

  beforeEach(async () => {
    [, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("Lockers");
    lockers = await factory.deploy(3, DEPOSIT);
  });

  it("gives a locker to one swimmer, and a swimmer one locker", async () => {
    await lockers.connect(alice).take(1, { value: DEPOSIT });
    expect(await lockers.holderOf(1)).to.equal(alice.address);
    expect(await lockers.holderOf(2)).to.equal(NOBODY);
    await expect(lockers.connect(bob).take(1, { value: DEPOSIT })).to.be.reverted;
    await expect(lockers.connect(alice).take(2, { value: DEPOSIT })).to.be.reverted;
  });

  it("needs a real locker and the exact deposit", async () => {
    await expect(lockers.connect(alice).take(0, { value: DEPOSIT })).to.be.reverted;
    await expect(lockers.connect(alice).take(4, { value: DEPOSIT })).to.be.reverted;
    await expect(lockers.connect(alice).take(3, { value: DEPOSIT - 1 })).to.be.reverted;
    await expect(lockers.connect(alice).take(3, { value: DEPOSIT + 1 })).to.be.reverted;
    await lockers.connect(alice).take(3, { value: DEPOSIT });
  });
});
