const { expect } = require("chai");
const { ethers } = require("hardhat");

const NOBODY = ethers.constants.AddressZero;
const REWARD = 9000;

describe("LostAndFound: reporting", () => {
  let notice, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("LostAndFound");
    notice = await factory.deploy({ value: REWARD });
  });

  it("cannot be deployed without a reward", async () => {
    const factory = await ethers.getContractFactory("LostAndFound");
    await expect(factory.deploy()).to.be.reverted;
  });

  it("takes one report at a time, and none from the owner", async () => {
    await expect(notice.connect(owner).reportFound()).to.be.reverted;
    await notice.connect(alice).reportFound();
    await expect(notice.connect(bob).reportFound()).to.be.reverted;
    expect(await notice.finder()).to.equal(alice.address);
  });

  it("reopens after a rejection, but not to that person", async () => {
    await notice.connect(alice).reportFound();
    await expect(notice.connect(bob).reject()).to.be.reverted;
    await notice.connect(owner).reject();
    expect(await notice.finder()).to.equal(NOBODY);
    await expect(notice.connect(owner).reject()).to.be.reverted;
    await expect(notice.connect(alice).reportFound()).to.be.reverted;
    await notice.connect(bob).reportFound();
  });
});
