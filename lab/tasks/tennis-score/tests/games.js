const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("TennisScore: games", () => {
  let match, umpire, alice, bob, stranger;

  async function award(player, points) {
    for (let point = 0; point < points; point++) {
      await match.connect(umpire).awardPoint(player.address);
    }
  }

  beforeEach(async () => {
    [umpire, alice, bob, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("TennisScore");
    match = await factory.deploy(alice.address, bob.address, 2);
  });

  it("takes points only from the umpire, for a player", async () => {
    await expect(match.connect(alice).awardPoint(alice.address)).to.be.reverted;
    await expect(match.connect(umpire).awardPoint(stranger.address)).to.be.reverted;
    await match.connect(umpire).awardPoint(alice.address);
    expect(await match.pointsOf(alice.address)).to.equal(1);
    expect(await match.pointsOf(bob.address)).to.equal(0);
  });

  it("gives a game at four points and clears both scores", async () => {
    await award(bob, 2);
    await award(alice, 2);
    expect(await match.isDeuce()).to.equal(false);
    await award(alice, 2);
    expect(await match.gamesOf(alice.address)).to.equal(1);
    expect(await match.pointsOf(alice.address)).to.equal(0);
    expect(await match.pointsOf(bob.address)).to.equal(0);
  });

  it("plays on from deuce until someone is two clear", async () => {
    await award(alice, 3);
    await award(bob, 3);
    expect(await match.isDeuce()).to.equal(true);
    await award(alice, 1);
    expect(await match.isDeuce()).to.equal(false);
    await award(bob, 1);
    expect(await match.isDeuce()).to.equal(true);
    expect(await match.pointsOf(bob.address)).to.equal(4);
    await award(bob, 2);
    expect(await match.gamesOf(alice.address)).to.equal(0);
    expect(await match.gamesOf(bob.address)).to.equal(1);
  });
});
