const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("DutchAuction", () => {
  let auction, seller, alice, bob, start;
  const buy = (buyer, value) => auction.connect(buyer).buy({ value });

  beforeEach(async () => {
    [seller, alice, bob] = await ethers.getSigners();
    auction = await ethers.deployContract("DutchAuction", [1000, 200, 8 * DAY]);
    start = await now();
  });

  it("needs a price that falls over some time", async () => {
    await refused(ethers.deployContract("DutchAuction", [200, 1000, DAY]));
    await refused(ethers.deployContract("DutchAuction", [1000, 200, 0]));
  });

  it("lowers the price evenly to the floor, and then takes no buyer", async () => {
    for (const [days, price] of [[1, 900], [6, 400], [8, 200], [9, 200]]) {
      await at(start + days * DAY);
      await refused(buy(alice, days < 8 ? price - 1 : 1000));
      expect(await auction.currentPrice()).to.equal(price);
    }
  });

  it("sells once, returns the change and pays the seller", async () => {
    await refused(auction.collect());
    await at(start + 4 * DAY);
    await expect(await buy(alice, 1000)).to.changeEtherBalance(alice, -600);
    expect(await auction.buyer()).to.equal(alice.address);
    await refused(buy(bob, 1000));
    await refused(auction.cancel());
    await refused(auction.connect(alice).collect());
    await expect(await auction.collect()).to.changeEtherBalance(seller, 600);
    await refused(auction.collect());
  });

  it("is cancelled by the seller alone", async () => {
    await refused(auction.connect(alice).cancel());
    await expect(auction.cancel()).to.emit(auction, "AuctionCancelled");
    await refused(buy(alice, 1000));
  });
});
