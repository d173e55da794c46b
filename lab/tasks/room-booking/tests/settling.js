const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const HOUR = 60 * 60;
const RATE = 400;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("RoomBooking: settling", () => {
  let hall, manager, alice, bob, start;

  beforeEach(async () => {
    [manager, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("RoomBooking");
    hall = await factory.deploy(RATE);
    start = (await ethers.provider.getBlock("latest")).timestamp + 48 * HOUR;
    await hall.connect(alice).book(start, 2, { value: 2 * RATE });
    await hall.connect(bob).book(start + 5 * HOUR, 4, { value: 4 * RATE });
  });

  it("pays the manager once, after the end", async () => {
    await wait(49 * HOUR);
    await expect(hall.connect(manager).settle(1)).to.be.reverted;
    await wait(2 * HOUR);
    await expect(hall.connect(alice).settle(1)).to.be.reverted;
    await expect(await hall.connect(manager).settle(1)).to.changeEtherBalance(manager, 2 * RATE);
    await expect(hall.connect(manager).settle(1)).to.be.reverted;
  });

  it("does not settle a cancelled booking", async () => {
    await hall.connect(alice).cancel(1);
    await wait(60 * HOUR);
    await expect(hall.connect(manager).settle(1)).to.be.reverted;
    await hall.connect(manager).settle(2);
  });
});
