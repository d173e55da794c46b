const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const STAKE = 100;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("Betting", () => {
  let betting, referee, alice, bob;

  beforeEach(async () => {
    [referee, alice, bob] = await ethers.getSigners();
    betting = await ethers.deployContract("Betting");
    await betting.connect(alice).createBet("Rain on Monday", { value: STAKE });
  });

  it("needs a stake, matched by someone else", async () => {
    await refused(betting.connect(bob).createBet("Snow"));
    await refused(betting.connect(bob).acceptBet(0, { value: STAKE - 1 }));
    await refused(betting.connect(alice).acceptBet(0, { value: STAKE }));
    await refused(betting.connect(bob).acceptBet(1));
    await expect(betting.connect(bob).acceptBet(0, { value: STAKE }))
      .to.emit(betting, "BetAccepted")
      .withArgs(0, bob.address);
    await refused(betting.connect(referee).acceptBet(0, { value: STAKE }));
    await refused(betting.connect(alice).cancelBet(0));
  });

  it("lets the creator cancel an open bet", async () => {
    await refused(betting.connect(bob).cancelBet(0));
    await betting.connect(alice).cancelBet(0);
    await refused(betting.connect(alice).cancelBet(0));
    await refused(betting.connect(bob).acceptBet(0, { value: STAKE }));
    await expect(await betting.connect(alice).withdraw()).to.changeEtherBalance(alice, STAKE);
  });

  it("pays both stakes to the player whom the referee names", async () => {
    await refused(betting.connect(referee).settleBet(0, alice.address));
    await betting.connect(bob).acceptBet(0, { value: STAKE });
    await refused(betting.connect(bob).settleBet(0, bob.address));
    await refused(betting.connect(referee).settleBet(0, referee.address));
    await expect(betting.connect(referee).settleBet(0, bob.address))
      .to.emit(betting, "BetSettled")
      .withArgs(0, bob.address);
    await refused(betting.connect(referee).settleBet(0, alice.address));
    await refused(betting.connect(alice).withdraw());
    await expect(await betting.connect(bob).withdraw()).to.changeEtherBalance(bob, 2 * STAKE);
  });

  it("refunds both after 30 days without a ruling", async () => {
    await betting.connect(bob).acceptBet(0, { value: STAKE });
    await wait(29 * DAY);
    await refused(betting.connect(bob).refundBet(0));
    await wait(DAY);
    await refused(betting.connect(referee).settleBet(0, bob.address));
    await betting.connect(bob).refundBet(0);
    await refused(betting.connect(bob).refundBet(0));
    await expect(await betting.connect(alice).withdraw()).to.changeEtherBalance(alice, STAKE);
    await refused(betting.connect(alice).withdraw());
    await expect(await betting.connect(bob).withdraw()).to.changeEtherBalance(bob, STAKE);
  });
});
