const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("WarrantyClaims: answers", () => {
  let warranty, maker, alice, bob;

  beforeEach(async () => {
    [maker, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("WarrantyClaims");
    warranty = await factory.deploy(365 * DAY);
    await warranty.connect(maker).register(71, alice.address);
    await warranty.connect(alice).openClaim(71);
  });

  it("lets only the maker answer, and only an open claim", async () => {
    await expect(warranty.connect(alice).reject(71)).to.be.reverted;
    await expect(warranty.connect(alice).repair(71)).to.be.reverted;
    await expect(warranty.connect(alice).replace(71, 72)).to.be.reverted;
    await warranty.connect(maker).reject(71);
    await expect(warranty.connect(maker).reject(71)).to.be.reverted;
    await expect(warranty.connect(maker).repair(71)).to.be.reverted;
    await expect(warranty.connect(maker).replace(71, 72)).to.be.reverted;
  });

  it("repairs a kettle twice at most", async () => {
    await warranty.connect(maker).repair(71);
    await warranty.connect(alice).openClaim(71);
    await warranty.connect(maker).repair(71);
    expect(await warranty.repairsOf(71)).to.equal(2);
    await warranty.connect(alice).openClaim(71);
    await expect(warranty.connect(maker).repair(71)).to.be.reverted;
    await warranty.connect(maker).replace(71, 72);
    expect(await warranty.repairsOf(72)).to.equal(0);
  });

  it("replaces with an unused serial and voids the old one", async () => {
    await warranty.connect(maker).register(80, bob.address);
    await expect(warranty.connect(maker).replace(71, 80)).to.be.reverted;
    await warranty.connect(maker).replace(71, 72);
    expect(await warranty.isCovered(71)).to.equal(false);
    await expect(warranty.connect(alice).openClaim(71)).to.be.reverted;
    await expect(warranty.connect(maker).register(71, bob.address)).to.be.reverted;
    await warranty.connect(alice).openClaim(72);
  });

  it("keeps the original expiry on a replacement", async () => {
    await wait(300 * DAY);
    await warranty.connect(maker).replace(71, 72);
    expect(await warranty.isCovered(72)).to.equal(true);
    await wait(66 * DAY);
    expect(await warranty.isCovered(72)).to.equal(false);
  });
});
