const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("LendingPool", () => {
  let pool, lender, borrower, other, token;

  beforeEach(async () => {
    [lender, borrower, other] = await ethers.getSigners();
    token = await ethers.deployContract("TestToken");
    pool = await ethers.deployContract("LendingPool", [token.address, 2]);
    await token.mint(lender.address, 10000);
    await token.connect(lender).approve(pool.address, 10000);
    await token.mint(borrower.address, 10000);
    await token.connect(borrower).approve(pool.address, 10000);
    await token.mint(other.address, 10000);
    await token.connect(other).approve(pool.address, 10000);
    await pool.connect(lender).deposit(2000);
    await pool.connect(borrower).borrow(1000, { value: 750 });
  });

  it("lends what it has, against enough collateral", async () => {
    await refused(pool.connect(other).borrow(1000, { value: 749 }));
    await refused(pool.connect(other).borrow(1001, { value: 2000 }));
    await expect(pool.connect(other).borrow(1000, { value: 750 }))
      .to.emit(pool, "Borrowed")
      .withArgs(1, other.address, 1000);
    expect(await token.balanceOf(other.address)).to.equal(11000);
  });

  it("returns the collateral for the debt, once", async () => {
    await refused(pool.connect(other).repay(0));
    await expect(await pool.connect(borrower).repay(0)).to.changeEtherBalance(borrower, 750);
    expect(await token.balanceOf(borrower.address)).to.equal(9950);
    await refused(pool.connect(borrower).repay(0));
  });

  it("lets anyone liquidate an overdue loan", async () => {
    await wait(29 * DAY);
    await refused(pool.connect(other).liquidate(0));
    await wait(DAY);
    await expect(await pool.connect(other).liquidate(0)).to.changeEtherBalance(other, 750);
    expect(await token.balanceOf(other.address)).to.equal(8950);
    await refused(pool.connect(borrower).repay(0));
  });

  it("redeems a lender's own shares, from what is not lent out", async () => {
    await refused(pool.connect(other).redeem(1));
    await refused(pool.connect(lender).redeem(1001));
    await pool.connect(lender).redeem(1000);
    expect(await token.balanceOf(lender.address)).to.equal(9000);
  });

  it("gives interest to those who had lent when it was paid", async () => {
    await pool.connect(borrower).repay(0);
    await refused(pool.connect(other).deposit(1));
    await pool.connect(other).deposit(1025);
    expect(await pool.shares(other.address)).to.equal(1000);
    await pool.connect(lender).redeem(2000);
    await pool.connect(other).redeem(1000);
    expect(await token.balanceOf(lender.address)).to.equal(10050);
    expect(await token.balanceOf(other.address)).to.equal(10000);
  });
});
