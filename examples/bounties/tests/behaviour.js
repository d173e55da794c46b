const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const REWARD = 500;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("BountyBoard", () => {
  let board, poster, alice, bob;

  beforeEach(async () => {
    [poster, alice, bob] = await ethers.getSigners();
    board = await ethers.deployContract("BountyBoard");
    await board.connect(poster).postBounty("Draw a logo", 7 * DAY, { value: REWARD });
  });

  it("numbers bounties, and needs a reward", async () => {
    await refused(board.connect(bob).postBounty("Write a poem", DAY));
    await expect(board.connect(bob).postBounty("Write a poem", DAY, { value: 5 }))
      .to.emit(board, "BountyPosted")
      .withArgs(1, bob.address, 5);
  });

  it("pays the worker whom the poster approves, once", async () => {
    await refused(board.connect(poster).approveWork(0));
    await expect(board.connect(alice).submitWork(0, "logo.svg"))
      .to.emit(board, "WorkSubmitted")
      .withArgs(0, alice.address, "logo.svg");
    await refused(board.connect(bob).submitWork(0, "mine.svg"));
    await refused(board.connect(alice).approveWork(0));
    await board.connect(poster).approveWork(0);
    await refused(board.connect(poster).approveWork(0));
    await expect(await board.connect(alice).withdraw()).to.changeEtherBalance(alice, REWARD);
  });

  it("opens again when the poster rejects the work", async () => {
    await board.connect(alice).submitWork(0, "logo.svg");
    await refused(board.connect(bob).rejectWork(0));
    await board.connect(poster).rejectWork(0);
    await board.connect(bob).submitWork(0, "mine.svg");
    await board.connect(poster).approveWork(0);
    await refused(board.connect(alice).withdraw());
    await expect(await board.connect(bob).withdraw()).to.changeEtherBalance(bob, REWARD);
  });

  it("returns the reward after the deadline", async () => {
    await refused(board.connect(poster).cancelBounty(0));
    await wait(7 * DAY);
    await refused(board.connect(alice).submitWork(0, "late.svg"));
    await refused(board.connect(alice).cancelBounty(0));
    await board.connect(poster).cancelBounty(0);
    await expect(await board.connect(poster).withdraw()).to.changeEtherBalance(poster, REWARD);
  });

  it("waits for an answer to work that came in time", async () => {
    await board.connect(alice).submitWork(0, "logo.svg");
    await wait(7 * DAY);
    await refused(board.connect(poster).cancelBounty(0));
    await expect(board.connect(poster).approveWork(0)).to.emit(board, "WorkApproved").withArgs(0);
  });
});
