const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("FeeToken", () => {
  let token, owner, alice, bob, treasury;

  beforeEach(async () => {
    [owner, alice, bob, treasury] = await ethers.getSigners();
    token = await ethers.deployContract("FeeToken", ["Gold", "GLD", 1000, treasury.address]);
  });

  it("needs a treasury", async () => {
    await refused(ethers.deployContract("FeeToken", ["Gold", "GLD", 1000, ZERO]));
    expect(await token.treasury()).to.equal(treasury.address);
  });

  it("splits a transfer between the recipient and the treasury", async () => {
    await refused(token.connect(owner).transfer(alice.address, 1001));
    await refused(token.connect(owner).transfer(ZERO, 1));
    await expect(token.connect(owner).transfer(alice.address, 1000))
      .to.emit(token, "Transfer")
      .withArgs(owner.address, alice.address, 980);
    expect(await token.balanceOf(owner.address)).to.equal(0);
    expect(await token.balanceOf(alice.address)).to.equal(980);
    expect(await token.balanceOf(treasury.address)).to.equal(20);
  });

  it("charges a spender's allowance the whole amount", async () => {
    await token.connect(owner).approve(alice.address, 149);
    await refused(token.connect(bob).transferFrom(owner.address, bob.address, 1));
    await refused(token.connect(alice).transferFrom(owner.address, bob.address, 150));
    await refused(token.connect(alice).transferFrom(owner.address, ZERO, 1));
    await token.connect(alice).transferFrom(owner.address, bob.address, 149);
    expect(await token.allowance(owner.address, alice.address)).to.equal(0);
    expect(await token.balanceOf(owner.address)).to.equal(851);
    expect(await token.balanceOf(bob.address)).to.equal(147);
    expect(await token.balanceOf(treasury.address)).to.equal(2);
  });

  it("lets only the owner set the fee, up to 10%", async () => {
    await refused(token.connect(alice).setFeePercent(10));
    await refused(token.connect(owner).setFeePercent(11));
    await expect(token.connect(owner).setFeePercent(10)).to.emit(token, "FeeChanged").withArgs(10);
    await token.connect(owner).transfer(alice.address, 100);
    expect(await token.balanceOf(alice.address)).to.equal(90);
  });
});
