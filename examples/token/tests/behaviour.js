const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;
const CAP = 1000;

const refused = (call) => expect(call).to.be.reverted;

describe("CappedToken", () => {
  let token, alice, bob, carol;

  beforeEach(async () => {
    [, alice, bob, carol] = await ethers.getSigners();
    token = await ethers.deployContract("CappedToken", ["Points", "PTS", CAP]);
    await token.mint(alice.address, 100);
  });

  it("describes itself as wallets expect", async () => {
    expect([await token.name(), await token.symbol(), await token.decimals()]).to.eql(["Points", "PTS", 18]);
    expect(await token.connect(alice).callStatic.transfer(bob.address, 1)).to.equal(true);
  });

  it("lets the issuer mint up to the cap", async () => {
    await refused(token.connect(alice).mint(bob.address, 1));
    await refused(token.mint(ZERO, 1));
    await refused(token.mint(bob.address, 901));
    await expect(token.mint(bob.address, 900)).to.emit(token, "Transfer").withArgs(ZERO, bob.address, 900);
    expect(await token.totalSupply()).to.equal(CAP);
  });

  it("transfers no more than the caller holds", async () => {
    await refused(token.connect(alice).transfer(bob.address, 101));
    await refused(token.connect(alice).transfer(ZERO, 1));
    await token.connect(alice).transfer(alice.address, 100);
    await expect(() => token.connect(alice).transfer(bob.address, 60)).to.changeTokenBalances(token, [alice, bob], [-60, 60]);
    expect(await token.balanceOf(alice.address)).to.equal(40);
  });

  it("spends an allowance once", async () => {
    const spend = (amount) => token.connect(bob).transferFrom(alice.address, carol.address, amount);
    await refused(spend(1));
    const approval = token.connect(alice).approve(bob.address, 50);
    await expect(approval).to.emit(token, "Approval").withArgs(alice.address, bob.address, 50);
    await expect(() => spend(30)).to.changeTokenBalances(token, [alice, carol], [-30, 30]);
    await refused(spend(21));
    expect(await token.allowance(alice.address, bob.address)).to.equal(20);
  });

  it("burns the caller's own tokens", async () => {
    await refused(token.connect(alice).burn(101));
    await expect(token.connect(alice).burn(40)).to.emit(token, "Transfer").withArgs(alice.address, ZERO, 40);
    expect(await token.totalSupply()).to.equal(60);
    expect(await token.balanceOf(alice.address)).to.equal(60);
  });
});
