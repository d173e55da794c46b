const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("Whitelist", () => {
  let list, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    list = await ethers.deployContract("Whitelist", [2]);
    await list.connect(owner).addToWhitelist(alice.address);
  });

  it("lets only the owner add an address, once", async () => {
    await refused(list.connect(bob).addToWhitelist(bob.address));
    await refused(list.connect(owner).addToWhitelist(alice.address));
    await refused(list.connect(owner).addToWhitelist(ZERO));
    await expect(list.connect(owner).addToWhitelist(bob.address))
      .to.emit(list, "AddressAdded")
      .withArgs(bob.address);
    expect(await list.isWhitelisted(bob.address)).to.equal(true);
    expect(await list.count()).to.equal(2);
  });

  it("lets only the owner remove a listed address", async () => {
    await refused(list.connect(bob).removeFromWhitelist(alice.address));
    await refused(list.connect(owner).removeFromWhitelist(bob.address));
    await expect(list.connect(owner).removeFromWhitelist(alice.address))
      .to.emit(list, "AddressRemoved")
      .withArgs(alice.address);
    expect(await list.isWhitelisted(alice.address)).to.equal(false);
  });

  it("is full until an address is removed", async () => {
    await list.connect(owner).addToWhitelist(bob.address);
    await refused(list.connect(owner).addToWhitelist(owner.address));
    await list.connect(owner).removeFromWhitelist(alice.address);
    await list.connect(owner).addToWhitelist(owner.address);
  });
});
