const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const HOUR = 60 * 60;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("SafetyLockout: locks", () => {
  let press, supervisor, alice, bob;

  beforeEach(async () => {
    [supervisor, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("SafetyLockout");
    press = await factory.deploy();
    await press.connect(supervisor).authorise(alice.address);
    await press.connect(supervisor).authorise(bob.address);
    await press.connect(alice).applyLock();
    await press.connect(bob).applyLock();
  });

  it("starts only when every lock is off", async () => {
    expect(await press.lockCount()).to.equal(2);
    await press.connect(alice).removeLock();
    await expect(press.connect(supervisor).start()).to.be.reverted;
    await press.connect(bob).removeLock();
    await press.connect(supervisor).start();
  });

  it("counts one lock for each worker", async () => {
    await expect(press.connect(alice).applyLock()).to.be.reverted;
    await press.connect(alice).removeLock();
    await expect(press.connect(alice).removeLock()).to.be.reverted;
    expect(await press.lockCount()).to.equal(1);
  });

  it("lets the supervisor cut a lock after 12 hours", async () => {
    await wait(11 * HOUR);
    await expect(press.connect(supervisor).cutLock(alice.address)).to.be.reverted;
    await wait(2 * HOUR);
    await expect(press.connect(bob).cutLock(alice.address)).to.be.reverted;
    await press.connect(supervisor).cutLock(alice.address);
    await expect(press.connect(supervisor).cutLock(alice.address)).to.be.reverted;
    expect(await press.lockCount()).to.equal(1);
  });

  it("withdraws the authorisation of a worker whose lock was cut", async () => {
    await wait(13 * HOUR);
    await press.connect(supervisor).cutLock(alice.address);
    await expect(press.connect(alice).applyLock()).to.be.reverted;
    await press.connect(supervisor).authorise(alice.address);
    await press.connect(alice).applyLock();
  });
});
