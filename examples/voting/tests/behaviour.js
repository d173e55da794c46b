const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("Ballot", () => {
  let ballot, voters, stranger;

  beforeEach(async () => {
    [, stranger, ...voters] = (await ethers.getSigners()).slice(0, 6);
    ballot = await ethers.deployContract("Ballot");
  });

  async function open() {
    for (const voter of voters) await ballot.register(voter.address);
    await ballot.open(DAY);
    return (await now()) + DAY;
  }

  it("lets the chair register each voter once, and then open the vote", async () => {
    const [{ address }] = voters;
    await refused(ballot.open(DAY));
    await refused(ballot.connect(stranger).register(address));
    await expect(ballot.register(address)).to.emit(ballot, "VoterRegistered").withArgs(address);
    await refused(ballot.register(address));
    await refused(ballot.connect(stranger).open(DAY));
    await refused(ballot.open(0));
    await ballot.open(DAY);
    await refused(ballot.register(stranger.address));
    await refused(ballot.open(DAY));
  });

  it("takes one vote from each registered voter, until the count", async () => {
    const closesAt = await open();
    const [alice, bob] = voters;
    await refused(ballot.connect(stranger).vote(true));
    await expect(ballot.connect(alice).vote(true)).to.emit(ballot, "VoteCast").withArgs(alice.address, true);
    await refused(ballot.connect(alice).vote(false));
    await at(closesAt - 1);
    await refused(ballot.tally());
    await refused(ballot.connect(bob).vote(true));
    await ballot.tally();
    await refused(ballot.tally());
  });

  for (const [yes, no, result] of [[2, 1, "MotionPassed"], [2, 0, "MotionRejected"], [2, 2, "MotionRejected"]]) {
    it(`gives ${result} for ${yes} to ${no} among four voters`, async () => {
      const closesAt = await open();
      for (let index = 0; index < yes + no; index++) await ballot.connect(voters[index]).vote(index < yes);
      await refused(ballot.tally());
      await at(closesAt);
      await expect(ballot.connect(stranger).tally()).to.emit(ballot, result).withArgs(yes, no);
    });
  }
});
