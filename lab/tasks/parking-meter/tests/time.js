const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const MINUTE = 60;
const PRICE = 10;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("ParkingMeter: time", () => {
  let meter, alice, bob;

  beforeEach(async () => {
    [, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ParkingMeter");
    meter = await factory.deploy(PRICE, 120);
  });

  it("covers one plate until its time runs out", async () => {
    await meter.connect(alice).park("AB12", 30, { value: 30 * PRICE });
    expect(await meter.isPaid("CD34")).to.equal(false);
    await wait(25 * MINUTE);
    expect(await meter.isPaid("AB12")).to.equal(true);
    await wait(10 * MINUTE);
    expect(await meter.isPaid("AB12")).to.equal(false);
  });

  it("adds a top-up to the time that is left", async () => {
    await meter.connect(alice).park("AB12", 30, { value: 30 * PRICE });
    await wait(10 * MINUTE);
    await meter.connect(bob).park("AB12", 30, { value: 30 * PRICE });
    await wait(45 * MINUTE);
    expect(await meter.isPaid("AB12")).to.equal(true);
    await wait(10 * MINUTE);
    expect(await meter.isPaid("AB12")).to.equal(false);
  });

  it("starts from now once the old time is over", async () => {
    await meter.connect(alice).park("AB12", 30, { value: 30 * PRICE });
    await wait(90 * MINUTE);
    await meter.connect(alice).park("AB12", 30, { value: 30 * PRICE });
    await wait(25 * MINUTE);
    expect(await meter.isPaid("AB12")).to.equal(true);
  });

  it("limits the time remaining to the maximum stay", async () => {
    await expect(meter.connect(alice).park("AB12", 121, { value: 121 * PRICE })).to.be.reverted;
    await meter.connect(alice).park("AB12", 120, { value: 120 * PRICE });
    await expect(meter.connect(alice).park("AB12", 30, { value: 30 * PRICE })).to.be.reverted;
    await wait(40 * MINUTE);
    await meter.connect(alice).park("AB12", 30, { value: 30 * PRICE });
  });
});
