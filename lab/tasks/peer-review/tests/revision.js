const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("PeerReview: revision", () => {
  let journal, editor, author, ann, ben, cat;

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
    [editor, author, ann, ben, cat] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("PeerReview");
    journal = await factory.deploy();
    await journal.connect(author).submit("On moss");
    await assignPanel();
    await reviewRound([false, true, false]);
  });

  it("waits for the author to resubmit", async () => {
    expect(await journal.needsRevision(1)).to.equal(true);
    await expect(journal.connect(ann).review(1, true)).to.be.reverted;
    await expect(journal.connect(editor).resubmit(1)).to.be.reverted;
    await journal.connect(author).resubmit(1);
    expect(await journal.needsRevision(1)).to.equal(false);
  });

  it("accepts in the second round", async () => {
    await journal.connect(author).resubmit(1);
    await reviewRound([true, false, true]);
    expect(await journal.isAccepted(1)).to.equal(true);
  });

  it("counts afresh and allows no third round", async () => {
    await journal.connect(author).resubmit(1);
    await reviewRound([true, false, false]);
    expect(await journal.isRejected(1)).to.equal(true);
    await expect(journal.connect(author).resubmit(1)).to.be.reverted;
  });
});
