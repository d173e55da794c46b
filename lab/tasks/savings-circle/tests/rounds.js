const { expect } = require("chai");
const { ethers } = require("hardhat");

const SHARE = 1000;

describe("SavingsCircle: rounds", () => {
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

  it("takes one exact contribution from each member", async () => {
    await expect(circle.connect(stranger).contribute({ value: SHARE })).to.be.reverted;
    await expect(circle.connect(ama).contribute({ value: SHARE - 1 })).to.be.reverted;
    await expect(circle.connect(ama).contribute({ value: SHARE + 1 })).to.be.reverted;
    await circle.connect(ama).contribute({ value: SHARE });
    await expect(circle.connect(ama).contribute({ value: SHARE })).to.be.reverted;
  });

  it("pays only the recipient, once everyone has paid", async () => {
    await circle.connect(ama).contribute({ value: SHARE });
    await circle.connect(ben).contribute({ value: SHARE });
    await expect(circle.connect(ama).takePot()).to.be.reverted;
    await circle.connect(cho).contribute({ value: SHARE });
    await expect(circle.connect(ben).takePot()).to.be.reverted;
    await circle.connect(ama).takePot();
    expect(await circle.currentRound()).to.equal(2);
  });

  it("pays each member in turn and then finishes", async () => {
    for (const recipient of [ama, ben, cho]) {
      expect(await circle.isFinished()).to.equal(false);
      await everyonePays();
      await expect(await circle.connect(recipient).takePot()).to.changeEtherBalance(
        recipient,
        3 * SHARE,
      );
    }
    expect(await circle.isFinished()).to.equal(true);
    await expect(circle.connect(ama).contribute({ value: SHARE })).to.be.reverted;
  });
});
