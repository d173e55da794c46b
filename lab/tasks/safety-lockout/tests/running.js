const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("SafetyLockout: running", () => {
  let press, supervisor, alice, stranger;

  beforeEach(async () => {
    [supervisor, alice, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("SafetyLockout");
    press = await factory.deploy();
  });

  it("is started by the supervisor and stopped by anyone", async () => {
    await expect(press.connect(stranger).stop()).to.be.reverted;
    await expect(press.connect(stranger).start()).to.be.reverted;
    await press.connect(supervisor).start();
    expect(await press.isRunning()).to.equal(true);
    await expect(press.connect(supervisor).start()).to.be.reverted;
    await press.connect(stranger).stop();
    expect(await press.isRunning()).to.equal(false);
  });

  it("takes a lock only from an authorised worker, while stopped", async () => {
    await expect(press.connect(alice).authorise(alice.address)).to.be.reverted;
    await expect(press.connect(alice).applyLock()).to.be.reverted;
    await press.connect(supervisor).authorise(alice.address);
    await press.connect(supervisor).start();
    await expect(press.connect(alice).applyLock()).to.be.reverted;
    await press.connect(alice).stop();
    await press.connect(alice).applyLock();
  });
});
