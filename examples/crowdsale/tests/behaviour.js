const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const [RATE, SOFT_CAP, HARD_CAP] = [5, 400, 1000];

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("Crowdsale", () => {
  let sale, token, owner, alice, bob;
  const start = () => sale.start(DAY);
  const buy = (buyer, value) => sale.connect(buyer).buy({ value });
  const close = async () => at(await sale.closesAt()).then(() => sale.connect(bob).close());

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    token = await ethers.deployContract("TestToken");
    sale = await ethers.deployContract("Crowdsale", [token.address, RATE, SOFT_CAP, HARD_CAP]);
    for (const holder of [owner, bob]) {
      await token.mint(holder.address, RATE * HARD_CAP);
      await token.connect(holder).approve(sale.address, RATE * HARD_CAP);
    }
  });

  it("starts when the owner deposits tokens for the hard cap", async () => {
    await refused(buy(alice, 1));
    await refused(sale.connect(bob).start(DAY));
    await expect(start).to.changeTokenBalance(token, sale, RATE * HARD_CAP);
  });

  it("sells up to the hard cap, until the closing time", async () => {
    await start();
    const closesAt = (await now()) + DAY;
    await refused(buy(alice, 0));
    await expect(buy(alice, 600)).to.emit(sale, "TokensBought").withArgs(alice.address, 600);
    await refused(buy(bob, 401));
    await buy(bob, 399);
    await refused(sale.connect(alice).claim());
    await refused(sale.collect());
    await at(closesAt - 1);
    await refused(sale.close());
    await refused(buy(bob, 1));
    await expect(sale.close()).to.emit(sale, "SaleSucceeded").withArgs(999);
  });

  it("gives buyers their tokens, and the owner the rest, when the soft cap is met", async () => {
    await start();
    await buy(alice, SOFT_CAP);
    await close();
    await refused(sale.connect(alice).refund());
    await refused(sale.connect(alice).collect());
    await expect(await sale.collect()).to.changeEtherBalance(owner, SOFT_CAP);
    expect(await token.balanceOf(owner.address)).to.equal(RATE * (HARD_CAP - SOFT_CAP));
    await expect(() => sale.connect(alice).claim()).to.changeTokenBalance(token, alice, RATE * SOFT_CAP);
    await refused(sale.connect(alice).claim());
  });

  it("returns the ether and the tokens when the soft cap is missed", async () => {
    await start();
    await buy(alice, SOFT_CAP - 1);
    await refused(sale.close());
    await expect(close()).to.emit(sale, "SaleFailed");
    await refused(sale.connect(alice).claim());
    await expect(sale.collect).to.changeTokenBalance(token, owner, RATE * HARD_CAP);
    await token.connect(bob).transfer(sale.address, RATE * HARD_CAP);
    await refused(sale.collect());
    await expect(await sale.connect(alice).refund()).to.changeEtherBalance(alice, SOFT_CAP - 1);
    await refused(sale.connect(alice).refund());
  });
});
