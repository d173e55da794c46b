const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const FEE = 650;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("PenaltyPoints: suspension", () => {
  let licences, authority, alice;

  beforeEach(async () => {
    [authority, alice] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("PenaltyPoints");
    licences = await factory.deploy(FEE);
    await licences.connect(authority).issue(alice.address);
    await licences.connect(authority).addPoints(alice.address, 6);
    await licences.connect(authority).addPoints(alice.address, 6);
  });

  it("freezes the licence at 12 points", async () => {
    expect(await licences.canDrive(alice.address)).to.equal(false);
    await expect(licences.connect(alice).takeCourse()).to.be.reverted;
    await expect(licences.connect(authority).addPoints(alice.address, 1)).to.be.reverted;
    await expect(licences.connect(authority).issue(alice.address)).to.be.reverted;
  });

  it("reinstates after 180 days for the exact fee", async () => {
    await wait(179 * DAY);
    await expect(licences.connect(alice).reinstate({ value: FEE })).to.be.reverted;
    await wait(2 * DAY);
    expect(await licences.canDrive(alice.address)).to.equal(false);
    await expect(licences.connect(alice).reinstate({ value: FEE - 1 })).to.be.reverted;
    await expect(licences.connect(alice).reinstate({ value: FEE + 1 })).to.be.reverted;
    await expect(await licences.connect(alice).reinstate({ value: FEE })).to.changeEtherBalance(
      authority,
      FEE,
    );
    expect(await licences.canDrive(alice.address)).to.equal(true);
    expect(await licences.pointsOf(alice.address)).to.equal(0);
  });

  it("revokes for good the second time", async () => {
    await wait(181 * DAY);
    await licences.connect(alice).reinstate({ value: FEE });
    await licences.connect(authority).addPoints(alice.address, 6);
    await licences.connect(authority).addPoints(alice.address, 6);
    await wait(181 * DAY);
    await expect(licences.connect(alice).reinstate({ value: FEE })).to.be.reverted;
    expect(await licences.canDrive(alice.address)).to.equal(false);
  });
});
