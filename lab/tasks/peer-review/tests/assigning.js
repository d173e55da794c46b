const { expect } = require("chai");
const { ethers } = require("hardhat");

describe("PeerReview: assigning", () => {
  let journal, editor, author, ann, ben, cat, dan;

  beforeEach(async () => {
    [editor, author, ann, ben, cat, dan] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("PeerReview");
    journal = await factory.deploy();
    await journal.connect(author).submit("On moss");
  });

  it("lets the editor assign different reviewers, never the author", async () => {
    await expect(journal.connect(author).assign(1, ann.address)).to.be.reverted;
    await expect(journal.connect(editor).assign(2, ann.address)).to.be.reverted;
    await expect(journal.connect(editor).assign(1, author.address)).to.be.reverted;
    await journal.connect(editor).assign(1, ann.address);
    await expect(journal.connect(editor).assign(1, ann.address)).to.be.reverted;
  });

  it("opens the review at three reviewers and takes no fourth", async () => {
    await journal.connect(editor).assign(1, ann.address);
    await journal.connect(editor).assign(1, ben.address);
    await expect(journal.connect(ann).review(1, true)).to.be.reverted;
    await journal.connect(editor).assign(1, cat.address);
    await expect(journal.connect(editor).assign(1, dan.address)).to.be.reverted;
    await journal.connect(ann).review(1, true);
  });
});
