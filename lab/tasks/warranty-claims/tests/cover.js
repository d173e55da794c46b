const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("WarrantyClaims: cover", () => {
  let warranty, maker, alice, bob;

  beforeEach(async () => {
    [maker, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("WarrantyClaims");
    warranty = await factory.deploy(365 * DAY);
    await warranty.connect(maker).register(71, alice.address);
  });

  it("covers serials that the maker registered, once each", async () => {
    await expect(warranty.connect(bob).register(72, bob.address)).to.be.reverted;
    await expect(warranty.connect(maker).register(71, bob.address)).to.be.reverted;
    expect(await warranty.isCovered(71)).to.equal(true);
    expect(await warranty.isCovered(72)).to.equal(false);
  });

  it("takes one claim at a time, from the buyer", async () => {
    await expect(warranty.connect(bob).openClaim(71)).to.be.reverted;
    await warranty.connect(alice).openClaim(71);
    expect(await warranty.hasOpenClaim(71)).to.equal(true);
    await expect(warranty.connect(alice).openClaim(71)).to.be.reverted;
    await warranty.connect(maker).reject(71);
    expect(await warranty.repairsOf(71)).to.equal(0);
    await warranty.connect(alice).openClaim(71);
  });

  it("answers a claim after expiry but takes no new one", async () => {
    await wait(364 * DAY);
    await warranty.connect(alice).openClaim(71);
    await wait(2 * DAY);
    await warranty.connect(maker).repair(71);
    expect(await warranty.isCovered(71)).to.equal(false);
    await expect(warranty.connect(alice).openClaim(71)).to.be.reverted;
  });
});
