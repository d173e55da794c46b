const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("BlacklistToken", () => {
  let token, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    token = await ethers.deployContract("BlacklistToken", ["Gold", "GLD", 1000]);
  });

  it("lets only the owner change the blacklist", async () => {
    await refused(token.connect(bob).addToBlacklist(alice.address));
    await refused(token.connect(owner).removeFromBlacklist(alice.address));
    await expect(token.connect(owner).addToBlacklist(alice.address))
      .to.emit(token, "Blacklisted")
      .withArgs(alice.address);
    await refused(token.connect(owner).addToBlacklist(alice.address));
    await refused(token.connect(alice).removeFromBlacklist(alice.address));
    await expect(token.connect(owner).removeFromBlacklist(alice.address))
      .to.emit(token, "Unblacklisted")
      .withArgs(alice.address);
  });

  it("freezes an account in every role until it is removed", async () => {
    await token.connect(owner).transfer(alice.address, 100);
    await token.connect(owner).approve(alice.address, 100);
    await token.connect(owner).approve(bob.address, 100);
    await token.connect(alice).approve(bob.address, 100);
    await token.connect(owner).addToBlacklist(alice.address);
    await refused(token.connect(alice).transfer(bob.address, 10));
    await refused(token.connect(owner).transfer(alice.address, 10));
    await refused(token.connect(alice).transferFrom(owner.address, bob.address, 10));
    await refused(token.connect(bob).transferFrom(alice.address, bob.address, 10));
    await refused(token.connect(bob).transferFrom(owner.address, alice.address, 10));
    await token.connect(owner).transfer(bob.address, 10);
    await token.connect(owner).removeFromBlacklist(alice.address);
    await token.connect(alice).transfer(bob.address, 10);
    expect(await token.balanceOf(alice.address)).to.equal(90);
  });

  it("transfers no more than the balance, and never to the zero address", async () => {
    await refused(token.connect(owner).transfer(alice.address, 1001));
    await refused(token.connect(owner).transfer(ZERO, 1));
    await expect(token.connect(owner).transfer(alice.address, 1000))
      .to.emit(token, "Transfer")
      .withArgs(owner.address, alice.address, 1000);
    expect(await token.balanceOf(owner.address)).to.equal(0);
    expect(await token.balanceOf(alice.address)).to.equal(1000);
  });

  it("lets a spender use an allowance once", async () => {
    await expect(token.connect(owner).approve(alice.address, 300))
      .to.emit(token, "Approval")
      .withArgs(owner.address, alice.address, 300);
    await refused(token.connect(bob).transferFrom(owner.address, bob.address, 1));
    await refused(token.connect(alice).transferFrom(owner.address, bob.address, 301));
    await refused(token.connect(alice).transferFrom(owner.address, ZERO, 1));
    await expect(token.connect(alice).transferFrom(owner.address, bob.address, 300))
      .to.emit(token, "Transfer")
      .withArgs(owner.address, bob.address, 300);
    expect(await token.balanceOf(owner.address)).to.equal(700);
    expect(await token.balanceOf(bob.address)).to.equal(300);
    await refused(token.connect(alice).transferFrom(owner.address, bob.address, 1));
  });
});
