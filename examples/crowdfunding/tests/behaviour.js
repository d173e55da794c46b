const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const GOAL = 1000;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("Crowdfunding", () => {
  let campaign, creator, alice, bob, deadline;
  const pledge = (backer, value) => campaign.connect(backer).pledge({ value });
  const close = () => at(deadline).then(() => campaign.connect(bob).close());

  beforeEach(async () => {
    [creator, alice, bob] = await ethers.getSigners();
    campaign = await ethers.deployContract("Crowdfunding", [GOAL, DAY]);
    deadline = (await now()) + DAY;
  });

  it("adds up pledges, and gives back no more than the caller's own", async () => {
    await refused(pledge(alice, 0));
    await expect(pledge(alice, 100)).to.emit(campaign, "Pledged").withArgs(alice.address, 100);
    await pledge(alice, 200);
    await pledge(bob, 500);
    await refused(campaign.connect(alice).unpledge(301));
    await refused(campaign.connect(alice).unpledge(0));
    await expect(await campaign.connect(alice).unpledge(300)).to.changeEtherBalance(alice, 300);
    expect(await campaign.raised()).to.equal(500);
  });

  it("can only be closed from the deadline on", async () => {
    await pledge(alice, GOAL);
    await at(deadline - 1);
    await refused(campaign.close());
    await refused(pledge(bob, 1));
    await refused(campaign.connect(alice).unpledge(1));
    await refused(campaign.cancel());
    await expect(campaign.close()).to.emit(campaign, "GoalMet").withArgs(GOAL);
  });

  it("pays the creator, once, when the goal is met", async () => {
    await pledge(alice, GOAL);
    await refused(campaign.collect());
    await close();
    await refused(campaign.connect(alice).refund());
    await refused(campaign.connect(alice).collect());
    await expect(await campaign.collect()).to.changeEtherBalance(creator, GOAL);
    await refused(campaign.collect());
  });

  it("refunds each backer, once, when the goal is missed", async () => {
    await pledge(alice, 400);
    await pledge(bob, GOAL - 401);
    await refused(campaign.close());
    await expect(close()).to.emit(campaign, "GoalMissed");
    await refused(campaign.collect());
    await expect(await campaign.connect(alice).refund()).to.changeEtherBalance(alice, 400);
    await refused(campaign.connect(alice).refund());
  });

  it("refunds the backers when the creator calls it off", async () => {
    await pledge(alice, GOAL);
    await refused(campaign.connect(alice).cancel());
    await campaign.cancel();
    await refused(pledge(bob, 1));
    await expect(await campaign.connect(alice).refund()).to.changeEtherBalance(alice, GOAL);
  });
});
