const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const SHARE = 1000;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("SavingsCircle: dissolving", () => {
  let circle, ama, ben, cho, stranger;

  async function everyonePays() {
    for (const member of [ama, ben, cho]) {
      await circle.connect(member).contribute({ value: SHARE });
    }
  }

  beforeEach(async () => {
    [, ama, ben, cho, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("SavingsCircle");
    circle = await factory.deploy(3, SHARE);
    await circle.connect(ama).join();
    await circle.connect(ben).join();
    await circle.connect(cho).join();
  });

  it("lets a member dissolve a round left unpaid for 30 days", async () => {
    await wait(20 * DAY);
    await everyonePays();
    await circle.connect(ama).takePot();
    await wait(29 * DAY);
    await expect(circle.connect(ben).dissolve()).to.be.reverted;
    await wait(2 * DAY);
    await expect(circle.connect(stranger).dissolve()).to.be.reverted;
    await circle.connect(ben).dissolve();
    expect(await circle.isFinished()).to.equal(true);
    await expect(circle.connect(cho).contribute({ value: SHARE })).to.be.reverted;
  });

  it("does not dissolve a round that is fully paid", async () => {
    await everyonePays();
    await wait(31 * DAY);
    await expect(circle.connect(ben).dissolve()).to.be.reverted;
    await circle.connect(ama).takePot();
  });

  it("refunds those who paid, once, after dissolving", async () => {
    await circle.connect(ama).contribute({ value: SHARE });
    await circle.connect(ben).contribute({ value: SHARE });
    await wait(31 * DAY);
    await expect(circle.connect(ama).refund()).to.be.reverted;
    await circle.connect(ama).dissolve();
    await expect(circle.connect(cho).refund()).to.be.reverted;
    await expect(await circle.connect(ama).refund()).to.changeEtherBalance(ama, SHARE);
    await expect(circle.connect(ama).refund()).to.be.reverted;
    await expect(await circle.connect(ben).refund()).to.changeEtherBalance(ben, SHARE);
  });
});
