const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const PREMIUM = 100;
const COVERAGE = 1000;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("Insurance", () => {
  let insurance, insurer, alice, bob;

  beforeEach(async () => {
    [insurer, alice, bob] = await ethers.getSigners();
    insurance = await ethers.deployContract("Insurance", [PREMIUM, COVERAGE]);
    await insurance.connect(insurer).fund({ value: COVERAGE });
    await insurance.connect(alice).buyPolicy({ value: PREMIUM });
  });

  it("sells only what the reserves can pay, at the exact premium", async () => {
    await refused(insurance.connect(bob).buyPolicy({ value: PREMIUM }));
    await refused(insurance.connect(bob).fund({ value: COVERAGE }));
    await insurance.connect(insurer).fund({ value: COVERAGE });
    await refused(insurance.connect(bob).buyPolicy({ value: PREMIUM + 1 }));
    await expect(insurance.connect(bob).buyPolicy({ value: PREMIUM }))
      .to.emit(insurance, "PolicyBought")
      .withArgs(1, bob.address);
  });

  it("pays a claim that the insurer approves, once", async () => {
    await refused(insurance.connect(insurer).approveClaim(0));
    await refused(insurance.connect(bob).fileClaim(0, "Flood"));
    await expect(insurance.connect(alice).fileClaim(0, "Flood"))
      .to.emit(insurance, "ClaimFiled")
      .withArgs(0, "Flood");
    await refused(insurance.connect(alice).approveClaim(0));
    await insurance.connect(insurer).approveClaim(0);
    await refused(insurance.connect(alice).fileClaim(0, "Fire"));
    await expect(await insurance.connect(alice).withdraw()).to.changeEtherBalance(alice, COVERAGE);
  });

  it("runs on after a rejected claim", async () => {
    await insurance.connect(alice).fileClaim(0, "Flood");
    await refused(insurance.connect(bob).rejectClaim(0));
    await insurance.connect(insurer).rejectClaim(0);
    await refused(insurance.connect(alice).withdraw());
    await insurance.connect(alice).fileClaim(0, "Fire");
    await wait(365 * DAY);
    await refused(insurance.connect(insurer).expirePolicy(0));
  });

  it("frees the coverage only when the policy expires", async () => {
    await wait(364 * DAY);
    await refused(insurance.connect(bob).expirePolicy(0));
    await refused(insurance.connect(insurer).withdrawReserves(PREMIUM + 1));
    await wait(DAY);
    await refused(insurance.connect(alice).fileClaim(0, "Flood"));
    await insurance.connect(bob).expirePolicy(0);
    await refused(insurance.connect(bob).expirePolicy(0));
    await refused(insurance.connect(bob).withdrawReserves(1));
    await expect(await insurance.connect(insurer).withdrawReserves(1100)).to.changeEtherBalance(
      insurer,
      1100,
    );
    expect(await insurance.reserves()).to.equal(0);
  });
});
