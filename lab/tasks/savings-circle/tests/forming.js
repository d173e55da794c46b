const { expect } = require("chai");
const { ethers } = require("hardhat");

const SHARE = 1000;

describe("SavingsCircle: forming", () => {
  let circle, ama, ben, cho, stranger;

  beforeEach(async () => {
    [, ama, ben, cho, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("SavingsCircle");
    circle = await factory.deploy(3, SHARE);
    await circle.connect(ama).join();
    await circle.connect(ben).join();
  });

  it("starts when the last seat is filled", async () => {
    expect(await circle.currentRound()).to.equal(0);
    await expect(circle.connect(ama).contribute({ value: SHARE })).to.be.reverted;
    await expect(circle.connect(ama).dissolve()).to.be.reverted;
    await circle.connect(cho).join();
    expect(await circle.currentRound()).to.equal(1);
    await circle.connect(ama).contribute({ value: SHARE });
  });

  it("gives one seat each and none once full", async () => {
    await expect(circle.connect(ama).join()).to.be.reverted;
    await circle.connect(cho).join();
    await expect(circle.connect(stranger).join()).to.be.reverted;
  });
});
