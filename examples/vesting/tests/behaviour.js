const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const YEAR = 365 * DAY;
const GRANT = 4000;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("Vesting", () => {
  let vesting, employer, employee;
  const fund = () => vesting.fund({ value: GRANT }).then(now);
  const claim = () => vesting.connect(employee).claim();

  beforeEach(async () => {
    [employer, employee] = await ethers.getSigners();
    vesting = await ethers.deployContract("Vesting", [employee.address]);
  });

  it("is funded by the employer, once", async () => {
    await refused(claim());
    await refused(vesting.fund());
    await refused(vesting.connect(employee).fund({ value: GRANT }));
    await expect(vesting.fund({ value: GRANT })).to.emit(vesting, "GrantFunded").withArgs(GRANT);
    await refused(fund());
  });

  it("pays nothing before the cliff, then evenly, and never more than the grant", async () => {
    const start = await fund();
    await at(start + YEAR - 1);
    await refused(claim());
    await expect(await claim()).to.changeEtherBalance(employee, 1000);
    await refused(vesting.claim());
    await at(start + 2.5 * YEAR);
    await expect(await claim()).to.changeEtherBalance(employee, 1500);
    await at(start + 4 * YEAR);
    await refused(vesting.revoke());
    await at(start + 9 * YEAR);
    await expect(await claim()).to.changeEtherBalance(employee, 1500);
    await refused(claim());
  });

  it("splits a revoked grant by what had vested", async () => {
    const start = await fund();
    await at(start + YEAR);
    await claim();
    await refused(vesting.connect(employee).revoke());
    await at(start + 3 * YEAR);
    await expect(await vesting.revoke()).to.changeEtherBalance(employer, 1000);
    await refused(vesting.revoke());
    await at(start + 5 * YEAR);
    await expect(await claim()).to.changeEtherBalance(employee, 2000);
    await refused(claim());
  });

  it("returns everything when revoked before the cliff", async () => {
    await at((await fund()) + YEAR - 1);
    await expect(await vesting.revoke()).to.changeEtherBalance(employer, GRANT);
    expect(await vesting.vested()).to.equal(0);
  });
});
