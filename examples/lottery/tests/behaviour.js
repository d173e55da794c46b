const { expect } = require("chai");
const { ethers } = require("hardhat");

const PRICE = 100;

const refused = (call) => expect(call).to.be.reverted;

describe("Lottery", () => {
  let lottery, manager, alice, bob;

  beforeEach(async () => {
    [manager, alice, bob] = await ethers.getSigners();
    lottery = await ethers.deployContract("Lottery", [PRICE]);
  });

  it("sells tickets at the exact price", async () => {
    await refused(lottery.connect(alice).enter({ value: PRICE - 1 }));
    await refused(lottery.connect(alice).enter({ value: PRICE + 1 }));
    await expect(lottery.connect(alice).enter({ value: PRICE }))
      .to.emit(lottery, "Entered")
      .withArgs(alice.address);
    expect(await lottery.getPlayers()).to.deep.equal([alice.address]);
  });

  it("lets only the manager draw, once somebody has entered", async () => {
    await refused(lottery.connect(manager).pickWinner());
    await lottery.connect(alice).enter({ value: PRICE });
    await refused(lottery.connect(alice).pickWinner());
    await expect(lottery.connect(manager).pickWinner())
      .to.emit(lottery, "WinnerPicked")
      .withArgs(alice.address, PRICE);
  });

  it("pays the whole pot to one player, once", async () => {
    await lottery.connect(alice).enter({ value: PRICE });
    await lottery.connect(bob).enter({ value: PRICE });
    await lottery.connect(manager).pickWinner();
    const [winner, loser] = (await lottery.winner()) == alice.address ? [alice, bob] : [bob, alice];
    await refused(lottery.connect(loser).withdraw());
    await expect(await lottery.connect(winner).withdraw()).to.changeEtherBalance(winner, 2 * PRICE);
    await refused(lottery.connect(winner).withdraw());
  });

  it("starts each round empty, and keeps an unclaimed prize out of it", async () => {
    await refused(lottery.connect(manager).startRound());
    await lottery.connect(alice).enter({ value: PRICE });
    await lottery.connect(manager).pickWinner();
    await refused(lottery.connect(bob).enter({ value: PRICE }));
    await refused(lottery.connect(bob).startRound());
    await lottery.connect(manager).startRound();
    await lottery.connect(bob).enter({ value: PRICE });
    await expect(lottery.connect(manager).pickWinner())
      .to.emit(lottery, "WinnerPicked")
      .withArgs(bob.address, PRICE);
    await expect(await lottery.connect(alice).withdraw()).to.changeEtherBalance(alice, PRICE);
  });
});
