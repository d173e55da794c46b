const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const NOBODY = ethers.constants.AddressZero;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("ChessClock: ending", () => {
  let clock, white, black, stranger;

  beforeEach(async () => {
    [, white, black, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ChessClock");
    clock = await factory.deploy(white.address, black.address, 3600, 300);
    await clock.connect(black).start();
  });

  it("gives the win to the opponent once time is out", async () => {
    await wait(3000);
    await expect(clock.connect(black).claimWin()).to.be.reverted;
    await wait(1000);
    expect(await clock.timeLeft(white.address)).to.equal(0);
    await expect(clock.connect(white).press()).to.be.reverted;
    await expect(clock.connect(white).claimWin()).to.be.reverted;
    await expect(clock.connect(stranger).claimWin()).to.be.reverted;
    await clock.connect(black).claimWin();
    expect(await clock.winner()).to.equal(black.address);
  });

  it("gives the win to the opponent of a player who resigns", async () => {
    expect(await clock.winner()).to.equal(NOBODY);
    await expect(clock.connect(stranger).resign()).to.be.reverted;
    await clock.connect(black).resign();
    expect(await clock.winner()).to.equal(white.address);
  });

  it("refuses everything once there is a winner", async () => {
    await clock.connect(black).resign();
    await expect(clock.connect(white).press()).to.be.reverted;
    await expect(clock.connect(white).resign()).to.be.reverted;
    await expect(clock.connect(black).start()).to.be.reverted;
    await wait(4000);
    await expect(clock.connect(black).claimWin()).to.be.reverted;
  });
});
