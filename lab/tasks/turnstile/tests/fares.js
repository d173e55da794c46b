const { expect } = require("chai");
const { ethers } = require("hardhat");

const FARE = 250;

describe("Turnstile: fares", () => {
  let gate, operator, alice, bob;

  beforeEach(async () => {
    [operator, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("Turnstile");
    gate = await factory.deploy(FARE);
  });

  it("takes only the exact fare", async () => {
    await expect(gate.connect(alice).pay({ value: FARE - 1 })).to.be.reverted;
    await expect(gate.connect(alice).pay({ value: FARE + 1 })).to.be.reverted;
    await gate.connect(alice).pay({ value: FARE });
  });

  it("pays all the fares to the operator alone", async () => {
    await gate.connect(alice).pay({ value: FARE });
    await gate.connect(alice).pass();
    await gate.connect(bob).pay({ value: FARE });
    await expect(gate.connect(alice).collect()).to.be.reverted;
    await expect(await gate.connect(operator).collect()).to.changeEtherBalance(operator, 2 * FARE);
  });
});
