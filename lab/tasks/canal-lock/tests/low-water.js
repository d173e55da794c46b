const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const MINUTE = 60;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("CanalLock: low water", () => {
  let lock, keeper, stranger;

  beforeEach(async () => {
    [keeper, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("CanalLock");
    lock = await factory.deploy();
  });

  it("opens only the lower gate", async () => {
    await expect(lock.connect(keeper).openUpperGate()).to.be.reverted;
    await expect(lock.connect(keeper).closeGate()).to.be.reverted;
    await lock.connect(keeper).openLowerGate();
    expect(await lock.isGateOpen()).to.equal(true);
    await expect(lock.connect(keeper).openLowerGate()).to.be.reverted;
    await lock.connect(keeper).closeGate();
    expect(await lock.isGateOpen()).to.equal(false);
  });

  it("fills only with the gates shut", async () => {
    await expect(lock.connect(keeper).drain()).to.be.reverted;
    await expect(lock.connect(keeper).finish()).to.be.reverted;
    await lock.connect(keeper).openLowerGate();
    await expect(lock.connect(keeper).fill()).to.be.reverted;
    await lock.connect(keeper).closeGate();
    await lock.connect(keeper).fill();
  });

  it("does nothing else until filling is confirmed", async () => {
    await lock.connect(keeper).fill();
    await expect(lock.connect(keeper).finish()).to.be.reverted;
    await expect(lock.connect(keeper).openLowerGate()).to.be.reverted;
    await expect(lock.connect(keeper).fill()).to.be.reverted;
    await wait(11 * MINUTE);
    await expect(lock.connect(keeper).openUpperGate()).to.be.reverted;
    expect(await lock.isHigh()).to.equal(false);
    await lock.connect(keeper).finish();
    expect(await lock.isHigh()).to.equal(true);
  });

  it("obeys only the keeper", async () => {
    await expect(lock.connect(stranger).openLowerGate()).to.be.reverted;
    await lock.connect(keeper).openLowerGate();
    await expect(lock.connect(stranger).closeGate()).to.be.reverted;
    await lock.connect(keeper).closeGate();
    await expect(lock.connect(stranger).fill()).to.be.reverted;
    await lock.connect(keeper).fill();
    await wait(11 * MINUTE);
    await expect(lock.connect(stranger).finish()).to.be.reverted;
  });
});
