const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("WaitingList: admitting", () => {
  let list, secretary, alice, bob;

  beforeEach(async () => {
    [secretary, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("WaitingList");
    list = await factory.deploy();
    await list.connect(alice).join();
    await list.connect(bob).join();
  });

  it("lets only the secretary admit the person at the front", async () => {
    await expect(list.connect(alice).admitNext()).to.be.reverted;
    await list.connect(secretary).admitNext();
    expect(await list.isAdmitted(alice.address)).to.equal(true);
    expect(await list.isAdmitted(bob.address)).to.equal(false);
    expect(await list.positionOf(bob.address)).to.equal(1);
  });

  it("keeps an admitted person off the list", async () => {
    await list.connect(secretary).admitNext();
    expect(await list.positionOf(alice.address)).to.equal(0);
    await expect(list.connect(alice).join()).to.be.reverted;
    await expect(list.connect(alice).dropOut()).to.be.reverted;
  });

  it("passes over those who left, and stops when nobody waits", async () => {
    await list.connect(alice).dropOut();
    await list.connect(secretary).admitNext();
    expect(await list.isAdmitted(alice.address)).to.equal(false);
    expect(await list.isAdmitted(bob.address)).to.equal(true);
    await expect(list.connect(secretary).admitNext()).to.be.reverted;
  });
});
