const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("PausableToken", () => {
  let token, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    token = await ethers.deployContract("PausableToken", ["Gold", "GLD", 1000]);
  });

  it("lets only the owner pause and unpause, in turn", async () => {
    await refused(token.connect(owner).unpause());
    await refused(token.connect(alice).pause());
    await expect(token.connect(owner).pause()).to.emit(token, "TokenPaused");
    expect(await token.paused()).to.equal(true);
    await refused(token.connect(owner).pause());
    await refused(token.connect(alice).unpause());
    await expect(token.connect(owner).unpause()).to.emit(token, "TokenUnpaused");
    expect(await token.paused()).to.equal(false);
  });

  it("stops transfers while paused, but not approvals", async () => {
    await token.connect(owner).pause();
    await token.connect(owner).approve(alice.address, 100);
    await refused(token.connect(owner).transfer(bob.address, 100));
    await refused(token.connect(alice).transferFrom(owner.address, bob.address, 100));
    await token.connect(owner).unpause();
    await token.connect(owner).transfer(bob.address, 100);
    await token.connect(alice).transferFrom(owner.address, bob.address, 100);
    expect(await token.balanceOf(bob.address)).to.equal(200);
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
