const { expect } = require("chai");
const { ethers } = require("hardhat");

const FARE = 250;

describe("Turnstile: passing", () => {
  let gate, alice, bob;

  beforeEach(async () => {
    [, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("Turnstile");
    gate = await factory.deploy(FARE);
  });

  it("unlocks on payment and locks behind the passenger", async () => {
    expect(await gate.isLocked()).to.equal(true);
    await gate.connect(alice).pay({ value: FARE });
    expect(await gate.isLocked()).to.equal(false);
    expect(await gate.passages()).to.equal(0);
    await gate.connect(alice).pass();
    expect(await gate.isLocked()).to.equal(true);
    expect(await gate.passages()).to.equal(1);
  });

  it("lets only the payer through, and only once", async () => {
    await gate.connect(alice).pay({ value: FARE });
    await expect(gate.connect(bob).pass()).to.be.reverted;
    await gate.connect(alice).pass();
    await expect(gate.connect(alice).pass()).to.be.reverted;
  });

  it("takes no second fare until the passenger is through", async () => {
    await gate.connect(alice).pay({ value: FARE });
    await expect(gate.connect(bob).pay({ value: FARE })).to.be.reverted;
    await gate.connect(alice).pass();
    await gate.connect(bob).pay({ value: FARE });
    await gate.connect(bob).pass();
    expect(await gate.passages()).to.equal(2);
  });
});
