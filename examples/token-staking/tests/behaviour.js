const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const YEAR = 365 * DAY;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("TokenStaking", () => {
  let staking, token, owner, alice, bob;
  const stake = (holder, amount) => staking.connect(holder).stake(amount);
  const claim = () => staking.connect(alice).claim();

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    token = await ethers.deployContract("TestToken");
    staking = await ethers.deployContract("TokenStaking", [token.address, 10]);
    for (const holder of [owner, alice, bob]) {
      await token.mint(holder.address, 9000);
      await token.connect(holder).approve(staking.address, 9000);
    }
  });

  it("lets the owner fund the pool", async () => {
    await refused(staking.connect(alice).fund(500));
    await refused(staking.fund(0));
    await expect(() => staking.fund(500)).to.changeTokenBalance(token, staking, 500);
    expect(await staking.rewardPool()).to.equal(500);
  });

  it("returns no more than the caller staked", async () => {
    await refused(stake(alice, 0));
    await expect(() => stake(alice, 1000)).to.changeTokenBalance(token, alice, -1000);
    await stake(bob, 1000);
    await refused(staking.connect(alice).unstake(0));
    await expect(() => staking.connect(alice).unstake(400)).to.changeTokenBalance(token, alice, 400);
    await refused(staking.connect(alice).unstake(601));
  });

  it("rewards each amount for the time that it was staked, once", async () => {
    await staking.fund(5000);
    await refused(claim());
    const start = await stake(alice, 1000).then(now);
    await at(start + YEAR);
    await stake(alice, 3000);
    await at(start + 1.5 * YEAR);
    await staking.connect(alice).unstake(4000);
    await at(start + 3 * YEAR);
    await expect(claim).to.changeTokenBalance(token, alice, 100 + 200);
    await refused(claim());
  });

  it("pays rewards from the pool alone, and owes the rest", async () => {
    await staking.fund(30);
    await at((await stake(alice, 1000).then(now)) + YEAR);
    await expect(claim).to.changeTokenBalance(token, alice, 30);
    await refused(claim());
    await staking.fund(500);
    await expect(claim).to.changeTokenBalance(token, alice, 70);
  });
});
