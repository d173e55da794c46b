const { expect } = require("chai");
const { ethers } = require("hardhat");

const NOBODY = ethers.constants.AddressZero;

describe("TennisScore: match", () => {
  let match, umpire, alice, bob;

  async function award(player, points) {
    for (let point = 0; point < points; point++) {
      await match.connect(umpire).awardPoint(player.address);
    }
  }

  beforeEach(async () => {
    [umpire, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("TennisScore");
    match = await factory.deploy(alice.address, bob.address, 2);
    await award(alice, 4);
    await award(bob, 4);
  });

  it("is won by the first to the needed games", async () => {
    expect(await match.winner()).to.equal(NOBODY);
    await award(bob, 4);
    expect(await match.winner()).to.equal(bob.address);
  });

  it("takes no points once it is won", async () => {
    await award(alice, 4);
    await expect(match.connect(umpire).awardPoint(bob.address)).to.be.reverted;
  });
});
