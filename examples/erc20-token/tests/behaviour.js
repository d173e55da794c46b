const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("ERC20Token", () => {
  let token, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    token = await ethers.deployContract("ERC20Token", ["Gold", "GLD", 1000]);
  });

  it("gives the whole supply to the deployer", async () => {
    expect(await token.name()).to.equal("Gold");
    expect(await token.symbol()).to.equal("GLD");
    expect(await token.decimals()).to.equal(18);
    expect(await token.totalSupply()).to.equal(1000);
    expect(await token.balanceOf(owner.address)).to.equal(1000);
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

  it("does not let an allowance exceed the balance", async () => {
    await token.connect(owner).approve(alice.address, 2000);
    await refused(token.connect(alice).transferFrom(owner.address, bob.address, 1001));
    await token.connect(alice).transferFrom(owner.address, bob.address, 1000);
    expect(await token.allowance(owner.address, alice.address)).to.equal(1000);
  });

  it("raises and lowers an allowance, not below zero", async () => {
    await token.connect(owner).approve(alice.address, 100);
    await expect(token.connect(owner).increaseAllowance(alice.address, 50))
      .to.emit(token, "Approval")
      .withArgs(owner.address, alice.address, 150);
    await refused(token.connect(owner).decreaseAllowance(alice.address, 151));
    await token.connect(owner).decreaseAllowance(alice.address, 120);
    expect(await token.allowance(owner.address, alice.address)).to.equal(30);
  });

  it("keeps the balance of a holder who sends to themselves", async () => {
    await token.connect(owner).transfer(owner.address, 400);
    expect(await token.balanceOf(owner.address)).to.equal(1000);
  });
});
