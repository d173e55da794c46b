const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const RESERVE = 100;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("EnglishAuction", () => {
  let auction, seller, alice, bob, closesAt;
  const bid = (bidder, value) => auction.connect(bidder).bid({ value });

  beforeEach(async () => {
    [seller, alice, bob] = await ethers.getSigners();
    auction = await ethers.deployContract("EnglishAuction", [RESERVE, DAY]);
    closesAt = (await now()) + DAY;
  });

  it("needs the reserve, and then a higher bid", async () => {
    await refused(bid(alice, RESERVE - 1));
    await expect(bid(alice, RESERVE)).to.emit(auction, "BidPlaced").withArgs(alice.address, RESERVE);
    await refused(bid(bob, RESERVE));
    await bid(bob, RESERVE + 1);
    expect(await auction.highestBidder()).to.equal(bob.address);
  });

  it("lets only those who were outbid withdraw, once", async () => {
    await bid(alice, 100);
    await bid(bob, 200);
    await refused(auction.connect(bob).withdraw());
    await expect(await auction.connect(alice).withdraw()).to.changeEtherBalance(alice, 100);
    await refused(auction.connect(alice).withdraw());
  });

  it("extends the closing time for a late bid alone", async () => {
    await bid(alice, 100);
    expect(await auction.closesAt()).to.equal(closesAt);
    await at(closesAt - 1);
    await bid(bob, 200);
    expect(await auction.closesAt()).to.equal(closesAt - 1 + 600);
  });

  it("takes no first bid after the closing time, and has nothing to settle", async () => {
    await at(closesAt);
    await refused(bid(alice, 100));
    await refused(auction.settle());
    await expect(auction.cancel()).to.emit(auction, "AuctionCancelled");
  });

  it("credits the winning bid to the seller once the time is up", async () => {
    await bid(alice, 100);
    await at(closesAt - 1);
    await refused(auction.settle());
    await refused(bid(bob, 200));
    await expect(auction.connect(bob).settle()).to.emit(auction, "AuctionSettled").withArgs(alice.address, 100);
    await refused(auction.settle());
    await expect(await auction.withdraw()).to.changeEtherBalance(seller, 100);
  });

  it("is cancelled by the seller alone", async () => {
    await refused(auction.connect(alice).cancel());
    await auction.cancel();
    await refused(bid(alice, 100));
  });

  it("cannot be cancelled after a bid", async () => {
    await bid(alice, 100);
    await refused(auction.cancel());
  });
});
