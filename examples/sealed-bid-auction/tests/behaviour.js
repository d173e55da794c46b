const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const SECRET = ethers.utils.id("a secret");
const hash = (bidder, amount) =>
  ethers.utils.solidityKeccak256(["uint256", "uint256", "bytes32"], [bidder.address, amount, SECRET]);

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("SealedBidAuction", () => {
  let auction, seller, alice, bob, carol, commitBy, revealBy;
  const commit = (bidder, amount, value) => auction.connect(bidder).commit(hash(bidder, amount), { value });
  const reveal = (bidder, amount) => auction.connect(bidder).reveal(amount, SECRET);
  const startReveal = () => at(commitBy).then(() => auction.startReveal());
  const settle = () => at(revealBy).then(() => auction.settle());

  beforeEach(async () => {
    [seller, alice, bob, carol] = await ethers.getSigners();
    auction = await ethers.deployContract("SealedBidAuction", [DAY, 2 * DAY]);
    commitBy = (await now()) + DAY;
    revealBy = commitBy + 2 * DAY;
  });

  it("takes one commitment from each bidder until the first deadline", async () => {
    await refused(auction.connect(alice).commit(ethers.constants.HashZero, { value: 100 }));
    await expect(commit(alice, 50, 100)).to.emit(auction, "BidCommitted").withArgs(alice.address, 100);
    await refused(commit(alice, 60, 100));
    await refused(reveal(alice, 50));
    await at(commitBy - 1);
    await refused(auction.startReveal());
    await refused(commit(bob, 50, 100));
    await expect(auction.connect(bob).startReveal()).to.emit(auction, "RevealStarted");
  });

  it("reveals a bidder's own bid, once", async () => {
    await commit(alice, 50, 100);
    await auction.connect(bob).commit(hash(alice, 50), { value: 100 });
    await startReveal();
    await refused(reveal(alice, 49));
    await refused(reveal(bob, 50));
    await expect(reveal(alice, 50)).to.emit(auction, "BidRevealed").withArgs(alice.address, 50);
    await refused(reveal(alice, 50));
  });

  it("prefers the earlier of equal bids, and ignores one that its deposit does not cover", async () => {
    await commit(alice, 50, 50);
    await commit(bob, 50, 50);
    await commit(carol, 90, 89);
    await startReveal();
    await reveal(bob, 50);
    await reveal(alice, 50);
    await reveal(carol, 90);
    await expect(settle()).to.emit(auction, "AuctionSettled").withArgs(bob.address, 50);
  });

  it("pays everyone their share once it is settled", async () => {
    await commit(alice, 50, 100);
    await commit(bob, 70, 200);
    await commit(carol, 90, 400);
    await startReveal();
    await reveal(alice, 50);
    await reveal(bob, 70);
    await refused(auction.connect(alice).withdraw());
    await at(revealBy - 1);
    await refused(auction.settle());
    await refused(reveal(carol, 90));
    await auction.connect(carol).settle();
    await refused(auction.connect(carol).withdraw());
    for (const [account, amount] of [[alice, 100], [bob, 130], [seller, 470]]) {
      await expect(await auction.connect(account).withdraw()).to.changeEtherBalance(account, amount);
      await refused(auction.connect(account).withdraw());
    }
  });

  it("is unsold when nothing is revealed, and the deposits go to the seller", async () => {
    await commit(alice, 50, 100);
    await startReveal();
    await refused(auction.settle());
    await expect(settle()).to.emit(auction, "AuctionFailed");
    await expect(await auction.withdraw()).to.changeEtherBalance(seller, 100);
  });
});
