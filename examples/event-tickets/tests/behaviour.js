const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const ZERO = ethers.constants.AddressZero;
const PRICE = 100;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("EventTickets", () => {
  let tickets, organizer, alice, bob;

  beforeEach(async () => {
    [organizer, alice, bob] = await ethers.getSigners();
    tickets = await ethers.deployContract("EventTickets", [
      PRICE,
      2,
      (await ethers.provider.getBlock("latest")).timestamp + DAY,
    ]);
    await tickets.connect(alice).buyTicket({ value: PRICE });
  });

  it("sells at the exact price until it is sold out", async () => {
    await refused(tickets.connect(bob).buyTicket({ value: PRICE - 1 }));
    await expect(tickets.connect(bob).buyTicket({ value: PRICE }))
      .to.emit(tickets, "TicketBought")
      .withArgs(1, bob.address);
    await refused(tickets.connect(bob).buyTicket({ value: PRICE }));
  });

  it("pays the organizer at the start, and ends the sale", async () => {
    await refused(tickets.connect(organizer).startEvent());
    await wait(DAY);
    await refused(tickets.connect(alice).startEvent());
    await expect(await tickets.connect(organizer).startEvent()).to.changeEtherBalance(
      organizer,
      PRICE,
    );
    await refused(tickets.connect(bob).buyTicket({ value: PRICE }));
    await refused(tickets.connect(organizer).cancelEvent());
  });

  it("lets the organizer check a ticket in once", async () => {
    await refused(tickets.connect(organizer).checkIn(0));
    await wait(DAY);
    await tickets.connect(organizer).startEvent();
    await refused(tickets.connect(alice).checkIn(0));
    await refused(tickets.connect(organizer).checkIn(1));
    await expect(tickets.connect(organizer).checkIn(0)).to.emit(tickets, "TicketUsed").withArgs(0);
    await refused(tickets.connect(organizer).checkIn(0));
    await refused(tickets.connect(alice).transferTicket(0, bob.address));
  });

  it("refunds the present holder of a cancelled event, once", async () => {
    await tickets.connect(alice).buyTicket({ value: PRICE });
    await refused(tickets.connect(bob).transferTicket(0, bob.address));
    await refused(tickets.connect(alice).transferTicket(0, ZERO));
    await tickets.connect(alice).transferTicket(0, bob.address);
    await refused(tickets.connect(bob).refund(0));
    await refused(tickets.connect(bob).cancelEvent());
    await tickets.connect(organizer).cancelEvent();
    await refused(tickets.connect(alice).refund(0));
    await expect(await tickets.connect(bob).refund(0)).to.changeEtherBalance(bob, PRICE);
    await refused(tickets.connect(bob).refund(0));
  });
});
