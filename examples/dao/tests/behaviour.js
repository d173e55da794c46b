const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("DAO", () => {
  let dao, founder, alice, bob;

  beforeEach(async () => {
    [founder, alice, bob] = await ethers.getSigners();
    dao = await ethers.deployContract("DAO", [2]);
    await dao.connect(founder).setMember(alice.address, true);
    await dao.connect(alice).createProposal("Pay Bob", bob.address, 500);
  });

  it("lets only members propose, and only the founder choose them", async () => {
    await refused(dao.connect(bob).createProposal("More", bob.address, 1));
    await refused(dao.connect(alice).setMember(bob.address, true));
    await dao.connect(founder).setMember(bob.address, true);
    await refused(dao.connect(bob).createProposal("More", ZERO, 1));
    await expect(dao.connect(bob).createProposal("More", bob.address, 1))
      .to.emit(dao, "ProposalCreated")
      .withArgs(1, bob.address, 1);
    await dao.connect(founder).setMember(bob.address, false);
    await refused(dao.connect(bob).vote(1, true));
  });

  it("counts each member once, for three days", async () => {
    await refused(dao.connect(bob).vote(0, true));
    await refused(dao.connect(alice).vote(1, true));
    await expect(dao.connect(alice).vote(0, true))
      .to.emit(dao, "Voted")
      .withArgs(0, alice.address, true);
    await refused(dao.connect(alice).vote(0, true));
    await refused(dao.connect(bob).finalize(0));
    await wait(3 * DAY);
    await refused(dao.connect(founder).vote(0, true));
  });

  it("pays a passed proposal once, when the funds are there", async () => {
    await dao.connect(alice).vote(0, true);
    await dao.connect(founder).vote(0, true);
    await refused(dao.connect(bob).finalize(0));
    await wait(3 * DAY);
    await expect(dao.connect(bob).finalize(0)).to.emit(dao, "ProposalPassed").withArgs(0);
    await refused(dao.connect(alice).execute(0));
    await founder.sendTransaction({ to: dao.address, value: 1000 });
    await refused(dao.connect(bob).execute(0));
    await expect(await dao.connect(alice).execute(0)).to.changeEtherBalance(bob, 500);
    await refused(dao.connect(alice).execute(0));
  });

  it("rejects a proposal without a quorum", async () => {
    await founder.sendTransaction({ to: dao.address, value: 1000 });
    await dao.connect(alice).vote(0, true);
    await wait(3 * DAY);
    await expect(dao.connect(bob).finalize(0)).to.emit(dao, "ProposalRejected").withArgs(0);
    await refused(dao.connect(alice).execute(0));
  });

  it("rejects a tie", async () => {
    await dao.connect(alice).vote(0, true);
    await dao.connect(founder).vote(0, false);
    await wait(3 * DAY);
    await expect(dao.connect(bob).finalize(0)).to.emit(dao, "ProposalRejected").withArgs(0);
  });
});
