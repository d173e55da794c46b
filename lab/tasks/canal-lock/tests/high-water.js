const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const MINUTE = 60;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("CanalLock: high water", () => {
  let lock, keeper, stranger;

  beforeEach(async () => {
    [keeper, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("CanalLock");
    lock = await factory.deploy();
    await lock.connect(keeper).fill();
    await wait(11 * MINUTE);
    await lock.connect(keeper).finish();
  });

  it("opens only the upper gate", async () => {
    await expect(lock.connect(keeper).openLowerGate()).to.be.reverted;
    await expect(lock.connect(stranger).openUpperGate()).to.be.reverted;
    await lock.connect(keeper).openUpperGate();
    expect(await lock.isGateOpen()).to.equal(true);
    await lock.connect(keeper).closeGate();
    expect(await lock.isHigh()).to.equal(true);
  });

  it("drains only with the gates shut", async () => {
    await expect(lock.connect(keeper).fill()).to.be.reverted;
    await lock.connect(keeper).openUpperGate();
    await expect(lock.connect(keeper).drain()).to.be.reverted;
    await lock.connect(keeper).closeGate();
    await expect(lock.connect(stranger).drain()).to.be.reverted;
    await lock.connect(keeper).drain();
  });

  it("takes ten minutes to drain", async () => {
    await lock.connect(keeper).drain();
    await wait(8 * MINUTE);
    await expect(lock.connect(keeper).finish()).to.be.reverted;
    expect(await lock.isHigh()).to.equal(true);
    await wait(3 * MINUTE);
    await lock.connect(keeper).finish();
    expect(await lock.isHigh()).to.equal(false);
    await lock.connect(keeper).openLowerGate();
  });
});
