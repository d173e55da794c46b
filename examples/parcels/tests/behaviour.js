const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("ParcelTracking", () => {
  let tracking, sender, recipient;

  beforeEach(async () => {
    [, sender, recipient] = await ethers.getSigners();
    tracking = await ethers.deployContract("ParcelTracking");
    await tracking.connect(sender).book(recipient.address);
  });

  it("gives each parcel its own number and lifecycle", async () => {
    await refused(tracking.pickUp(1));
    await refused(tracking.book(ZERO));
    await expect(tracking.book(sender.address)).to.emit(tracking, "ParcelBooked").withArgs(1, sender.address);
    await tracking.pickUp(1);
    await refused(tracking.dispatch(0));
    await refused(tracking.cancel(1));
  });

  it("lets the sender cancel a booking", async () => {
    await refused(tracking.cancel(0));
    await expect(tracking.connect(sender).cancel(0)).to.emit(tracking, "BookingCancelled").withArgs(0);
    await refused(tracking.pickUp(0));
  });

  it("is moved by the carrier, and confirmed by the recipient", async () => {
    await refused(tracking.scan(0, "Leeds"));
    for (const [action, ...rest] of [["pickUp"], ["scan", "Leeds"], ["dispatch"]]) {
      await refused(tracking.connect(recipient).confirm(0));
      await refused(tracking.connect(sender)[action](0, ...rest));
      await tracking[action](0, ...rest);
    }
    expect((await tracking.parcels(0)).depot).to.equal("Leeds");
    await refused(tracking.confirm(0));
    await expect(tracking.connect(recipient).confirm(0)).to.emit(tracking, "DeliveryConfirmed");
    await refused(tracking.miss(0));
  });

  it("is returned after the third missed delivery", async () => {
    await tracking.pickUp(0);
    for (const event of ["DeliveryMissed", "DeliveryMissed", "ParcelReturned"]) {
      await refused(tracking.miss(0));
      await tracking.dispatch(0);
      await refused(tracking.connect(sender).miss(0));
      await expect(tracking.miss(0)).to.emit(tracking, event);
    }
    await refused(tracking.dispatch(0));
  });
});
