const { expect } = require("chai");
const { ethers } = require("hardhat");

const HOUR = 60 * 60;
const RATE = 400;

describe("RoomBooking: booking", () => {
  let hall, alice, bob, start;

  beforeEach(async () => {
    [, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("RoomBooking");
    hall = await factory.deploy(RATE);
    start = (await ethers.provider.getBlock("latest")).timestamp + 48 * HOUR;
  });

  it("needs a future start, 1 to 8 hours and the exact price", async () => {
    await expect(hall.connect(alice).book(start - 49 * HOUR, 2, { value: 2 * RATE })).to.be
      .reverted;
    await expect(hall.connect(alice).book(start, 0)).to.be.reverted;
    await expect(hall.connect(alice).book(start, 9, { value: 9 * RATE })).to.be.reverted;
    await expect(hall.connect(alice).book(start, 2, { value: RATE })).to.be.reverted;
    await expect(hall.connect(alice).book(start, 2, { value: 3 * RATE })).to.be.reverted;
    await hall.connect(alice).book(start, 8, { value: 8 * RATE });
  });

  it("refuses every kind of overlap", async () => {
    await hall.connect(alice).book(start, 3, { value: 3 * RATE });
    expect(await hall.isFree(start, 1)).to.equal(false);
    await expect(hall.connect(bob).book(start - HOUR, 2, { value: 2 * RATE })).to.be.reverted;
    await expect(hall.connect(bob).book(start + 2 * HOUR, 2, { value: 2 * RATE })).to.be.reverted;
    await expect(hall.connect(bob).book(start + HOUR, 1, { value: RATE })).to.be.reverted;
    await expect(hall.connect(bob).book(start - HOUR, 5, { value: 5 * RATE })).to.be.reverted;
  });

  it("allows bookings back to back", async () => {
    await hall.connect(alice).book(start, 3, { value: 3 * RATE });
    await hall.connect(bob).book(start + 3 * HOUR, 1, { value: RATE });
    await hall.connect(bob).book(start - HOUR, 1, { value: RATE });
  });
});
