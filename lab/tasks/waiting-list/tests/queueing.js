const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("WaitingList: queueing", () => {
  let list, alice, bob, carol;

  beforeEach(async () => {
    [, alice, bob, carol] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("WaitingList");
    list = await factory.deploy();
    await list.connect(alice).join();
    await list.connect(bob).join();
    await list.connect(carol).join();
  });

  it("lists people once, in the order that they joined", async () => {
    await expect(list.connect(bob).join()).to.be.reverted;
    expect(await list.positionOf(alice.address)).to.equal(1);
    expect(await list.positionOf(carol.address)).to.equal(3);
    expect(await list.waitingCount()).to.equal(3);
  });

  it("keeps the order when someone leaves", async () => {
    await list.connect(alice).dropOut();
    await expect(list.connect(alice).dropOut()).to.be.reverted;
    expect(await list.positionOf(alice.address)).to.equal(0);
    expect(await list.positionOf(bob.address)).to.equal(1);
    expect(await list.positionOf(carol.address)).to.equal(2);
    expect(await list.waitingCount()).to.equal(2);
  });

  it("puts someone who comes back at the end", async () => {
    await list.connect(bob).dropOut();
    await list.connect(bob).join();
    expect(await list.positionOf(carol.address)).to.equal(2);
    expect(await list.positionOf(bob.address)).to.equal(3);
  });
});
