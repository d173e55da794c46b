const { expect } = require("chai");
const { ethers } = require("hardhat");

const PRICE = 10;

describe("ParkingMeter: money", () => {
  let meter, council, alice, bob;

  beforeEach(async () => {
    [council, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ParkingMeter");
    meter = await factory.deploy(PRICE, 120);
  });

  it("takes the exact price of at least a minute", async () => {
    await expect(meter.connect(alice).park("AB12", 0)).to.be.reverted;
    await expect(meter.connect(alice).park("AB12", 5, { value: 5 * PRICE - 1 })).to.be.reverted;
    await expect(meter.connect(alice).park("AB12", 5, { value: 5 * PRICE + 1 })).to.be.reverted;
    await meter.connect(alice).park("AB12", 5, { value: 5 * PRICE });
  });

  it("pays the takings to the council alone", async () => {
    await meter.connect(alice).park("AB12", 5, { value: 5 * PRICE });
    await meter.connect(bob).park("CD34", 7, { value: 7 * PRICE });
    await expect(meter.connect(alice).collect()).to.be.reverted;
    await expect(await meter.connect(council).collect()).to.changeEtherBalance(council, 12 * PRICE);
  });
});
