const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const HOUR = 60 * 60;
const RATE = 400;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("RoomBooking: cancelling", () => {
  let hall, manager, alice, bob, start;

  beforeEach(async () => {
    [manager, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("RoomBooking");
    hall = await factory.deploy(RATE);
    start = (await ethers.provider.getBlock("latest")).timestamp + 48 * HOUR;
    await hall.connect(alice).book(start, 2, { value: 2 * RATE });
    await hall.connect(bob).book(start + 5 * HOUR, 4, { value: 4 * RATE });
  });

  it("refunds an early cancellation in full, once, and frees the slot", async () => {
    await wait(23 * HOUR);
    await expect(hall.connect(bob).cancel(1)).to.be.reverted;
    await expect(await hall.connect(alice).cancel(1)).to.changeEtherBalance(alice, 2 * RATE);
    await expect(hall.connect(alice).cancel(1)).to.be.reverted;
    expect(await hall.isFree(start, 2)).to.equal(true);
  });

  it("shares a late cancellation with the manager", async () => {
    await wait(25 * HOUR);
    await expect(await hall.connect(alice).cancel(1)).to.changeEtherBalances(
      [alice, manager],
      [RATE, RATE],
    );
  });

  it("cancels nothing that has started", async () => {
    await wait(49 * HOUR);
    await expect(hall.connect(alice).cancel(1)).to.be.reverted;
    await hall.connect(bob).cancel(2);
  });
});
