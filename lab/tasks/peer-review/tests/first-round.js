const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("PeerReview: first round", () => {
  let journal, editor, author, ann, ben, cat, dan;

  async function assignPanel() {
    for (const reviewer of [ann, ben, cat]) {
      await journal.connect(editor).assign(1, reviewer.address);
    }
  }

  async function reviewRound(verdicts) {
    for (const [seat, reviewer] of [ann, ben, cat].entries()) {
      await journal.connect(reviewer).review(1, verdicts[seat]);
    }
  }

  beforeEach(async () => {
    [editor, author, ann, ben, cat, dan] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("PeerReview");
    journal = await factory.deploy();
    await journal.connect(author).submit("On moss");
    await assignPanel();
  });

  it("takes one review from each reviewer", async () => {
    await expect(journal.connect(dan).review(1, true)).to.be.reverted;
    await journal.connect(ann).review(1, true);
    await expect(journal.connect(ann).review(1, true)).to.be.reverted;
  });

  it("accepts on two approvals, once all three are in", async () => {
    await journal.connect(ann).review(1, true);
    await journal.connect(ben).review(1, true);
    expect(await journal.isAccepted(1)).to.equal(false);
    await journal.connect(cat).review(1, false);
    expect(await journal.isAccepted(1)).to.equal(true);
    await expect(journal.connect(author).resubmit(1)).to.be.reverted;
  });

  it("rejects for good on no approvals", async () => {
    await reviewRound([false, false, false]);
    expect(await journal.isRejected(1)).to.equal(true);
    expect(await journal.needsRevision(1)).to.equal(false);
    await expect(journal.connect(author).resubmit(1)).to.be.reverted;
  });
});
