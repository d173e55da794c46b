const { expect } = require("chai");
const { ethers } = require("hardhat");

const REWARD = 9000;

describe("LostAndFound: ending", () => {
  let notice, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("LostAndFound");
    notice = await factory.deploy({ value: REWARD });
  });

  it("pays the finder when the owner confirms a report", async () => {
    await expect(notice.connect(owner).confirm()).to.be.reverted;
    await notice.connect(alice).reportFound();
    await expect(notice.connect(alice).confirm()).to.be.reverted;
    await expect(await notice.connect(owner).confirm()).to.changeEtherBalance(alice, REWARD);
  });

  it("refuses everything after a confirmation", async () => {
    await notice.connect(alice).reportFound();
    await notice.connect(owner).confirm();
    await expect(notice.connect(bob).reportFound()).to.be.reverted;
    await expect(notice.connect(owner).confirm()).to.be.reverted;
    await expect(notice.connect(owner).reject()).to.be.reverted;
    await expect(notice.connect(owner).cancel()).to.be.reverted;
  });

  it("returns the reward when the owner cancels", async () => {
    await expect(notice.connect(alice).cancel()).to.be.reverted;
    await expect(await notice.connect(owner).cancel()).to.changeEtherBalance(owner, REWARD);
    await expect(notice.connect(alice).reportFound()).to.be.reverted;
  });

  it("cannot be cancelled while a report waits", async () => {
    await notice.connect(alice).reportFound();
    await expect(notice.connect(owner).cancel()).to.be.reverted;
    await notice.connect(owner).reject();
    await notice.connect(owner).cancel();
  });
});
