const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("TwoStepOwnable", () => {
  let owned, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    owned = await ethers.deployContract("TwoStepOwnable");
  });

  it("passes ownership only when the named account accepts", async () => {
    await refused(owned.connect(alice).transferOwnership(alice.address));
    await refused(owned.connect(owner).transferOwnership(ZERO));
    await owned.connect(owner).transferOwnership(alice.address);
    await refused(owned.connect(alice).setMessage("Early"));
    await owned.connect(owner).setMessage("Still mine");
    await refused(owned.connect(bob).acceptOwnership());
    await expect(owned.connect(alice).acceptOwnership())
      .to.emit(owned, "OwnershipTransferred")
      .withArgs(owner.address, alice.address);
    await refused(owned.connect(owner).setMessage("Late"));
    await owned.connect(alice).setMessage("Mine");
    expect(await owned.message()).to.equal("Mine");
  });

  it("lets the owner cancel a transfer", async () => {
    await refused(owned.connect(owner).cancelTransfer());
    await owned.connect(owner).transferOwnership(alice.address);
    await refused(owned.connect(bob).cancelTransfer());
    await owned.connect(owner).cancelTransfer();
    await refused(owned.connect(alice).acceptOwnership());
    expect(await owned.pendingOwner()).to.equal(ZERO);
  });

  it("lets the owner renounce when no transfer is pending", async () => {
    await owned.connect(owner).transferOwnership(alice.address);
    await refused(owned.connect(owner).renounceOwnership());
    await owned.connect(owner).cancelTransfer();
    await refused(owned.connect(alice).renounceOwnership());
    await owned.connect(owner).renounceOwnership();
    expect(await owned.owner()).to.equal(ZERO);
    await refused(owned.connect(owner).setMessage("Late"));
  });
});
