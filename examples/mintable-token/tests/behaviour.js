const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("MintableToken", () => {
  let token, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    token = await ethers.deployContract("MintableToken", ["Gold", "GLD", 1000]);
  });

  it("lets only the owner mint", async () => {
    await refused(token.connect(alice).mint(alice.address, 500));
    await refused(token.connect(owner).mint(ZERO, 500));
    await expect(token.connect(owner).mint(alice.address, 500))
      .to.emit(token, "Transfer")
      .withArgs(ZERO, alice.address, 500);
    expect(await token.balanceOf(alice.address)).to.equal(500);
    expect(await token.totalSupply()).to.equal(1500);
  });

  it("burns no more than the caller holds", async () => {
    await token.connect(owner).transfer(alice.address, 100);
    await refused(token.connect(alice).burn(101));
    await expect(token.connect(alice).burn(100))
      .to.emit(token, "Transfer")
      .withArgs(alice.address, ZERO, 100);
    expect(await token.balanceOf(alice.address)).to.equal(0);
    expect(await token.totalSupply()).to.equal(900);
  });

  it("passes the right to mint to a new owner", async () => {
    await refused(token.connect(alice).transferOwnership(alice.address));
    await refused(token.connect(owner).transferOwnership(ZERO));
    await expect(token.connect(owner).transferOwnership(alice.address))
      .to.emit(token, "OwnershipTransferred")
      .withArgs(owner.address, alice.address);
    await refused(token.connect(owner).mint(bob.address, 1));
    await token.connect(alice).mint(bob.address, 1);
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
