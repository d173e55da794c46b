const { expect } = require("chai");
const { ethers, network } = require("hardhat");

// The chain's clock also moves a little with each call, so running times are checked loosely.
const SLACK = 100;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("ChessClock: running", () => {
  let clock, white, black, stranger;

  beforeEach(async () => {
    [, white, black, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ChessClock");
    clock = await factory.deploy(white.address, black.address, 3600, 300);
  });

  it("stands still until black starts it, once", async () => {
    await wait(1000);
    expect(await clock.timeLeft(white.address)).to.equal(3600);
    await expect(clock.connect(white).press()).to.be.reverted;
    await expect(clock.connect(white).resign()).to.be.reverted;
    await expect(clock.connect(white).start()).to.be.reverted;
    await clock.connect(black).start();
    await expect(clock.connect(black).start()).to.be.reverted;
  });

  it("takes presses in turn", async () => {
    await clock.connect(black).start();
    await expect(clock.connect(black).press()).to.be.reverted;
    await clock.connect(white).press();
    await expect(clock.connect(white).press()).to.be.reverted;
    await expect(clock.connect(stranger).press()).to.be.reverted;
    await clock.connect(black).press();
  });

  it("runs one clock at a time and adds the increment", async () => {
    await clock.connect(black).start();
    await wait(1000);
    expect(Number(await clock.timeLeft(white.address))).to.be.closeTo(2600, SLACK);
    expect(await clock.timeLeft(black.address)).to.equal(3600);
    await clock.connect(white).press();
    await wait(500);
    expect(Number(await clock.timeLeft(white.address))).to.be.closeTo(2900, SLACK);
    expect(Number(await clock.timeLeft(black.address))).to.be.closeTo(3100, SLACK);
  });
});
