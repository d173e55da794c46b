const { expect } = require("chai");
const { ethers } = require("hardhat");

const refused = (call) => expect(call).to.be.reverted;

describe("Election", () => {
  let election, admin, alice, bob;

  beforeEach(async () => {
    [admin, alice, bob] = await ethers.getSigners();
    election = await ethers.deployContract("Election");
    await election.connect(admin).addCandidate("Ada");
    await election.connect(admin).registerVoter(alice.address);
  });

  it("lets only the admin prepare and start, with two candidates", async () => {
    await refused(election.connect(admin).startVoting());
    await refused(election.connect(alice).addCandidate("Bo"));
    await expect(election.connect(admin).addCandidate("Bo"))
      .to.emit(election, "CandidateAdded")
      .withArgs("Bo");
    await refused(election.connect(bob).registerVoter(bob.address));
    await refused(election.connect(admin).registerVoter(alice.address));
    await refused(election.connect(alice).startVoting());
    await election.connect(admin).startVoting();
    await refused(election.connect(admin).addCandidate("Cy"));
    await refused(election.connect(admin).registerVoter(bob.address));
    expect(await election.getCandidateCount()).to.equal(2);
  });

  it("counts one vote from each registered voter", async () => {
    await election.connect(admin).addCandidate("Bo");
    await refused(election.connect(alice).vote(1));
    await election.connect(admin).startVoting();
    await refused(election.connect(bob).vote(1));
    await refused(election.connect(alice).vote(2));
    await expect(election.connect(alice).vote(1))
      .to.emit(election, "Voted")
      .withArgs(alice.address, 1);
    await refused(election.connect(alice).vote(0));
    expect((await election.candidates(1)).voteCount).to.equal(1);
  });

  it("names the winner once the admin has ended the voting", async () => {
    await election.connect(admin).addCandidate("Bo");
    await election.connect(admin).registerVoter(bob.address);
    await election.connect(admin).startVoting();
    await election.connect(alice).vote(1);
    await refused(election.getWinner());
    await refused(election.connect(alice).endVoting());
    await election.connect(admin).endVoting();
    await refused(election.connect(bob).vote(0));
    expect(await election.getWinner()).to.equal("Bo");
  });

  it("gives a tie to the earlier candidate", async () => {
    await election.connect(admin).addCandidate("Bo");
    await election.connect(admin).registerVoter(bob.address);
    await election.connect(admin).startVoting();
    await election.connect(alice).vote(1);
    await election.connect(bob).vote(0);
    await election.connect(admin).endVoting();
    expect(await election.getWinner()).to.equal("Ada");
  });
});
