const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const RENT = 100;
const DEPOSIT = 300;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("RentalAgreement", () => {
  let rental, landlord, tenant, other;

  beforeEach(async () => {
    [landlord, tenant, other] = await ethers.getSigners();
    rental = await ethers.deployContract("RentalAgreement", [RENT, DEPOSIT]);
    await rental.connect(tenant).signLease({ value: RENT + DEPOSIT });
  });

  it("passes the exact rent, but not the deposit, to the landlord", async () => {
    await refused(rental.connect(other).payRent({ value: RENT }));
    await refused(rental.connect(tenant).payRent({ value: RENT - 1 }));
    await expect(rental.connect(tenant).payRent({ value: RENT })).to.emit(rental, "RentPaid");
    await expect(await rental.connect(landlord).withdraw()).to.changeEtherBalance(
      landlord,
      2 * RENT,
    );
    await refused(rental.connect(landlord).withdraw());
  });

  it("lets the landlord evict only when the paid time is over", async () => {
    await rental.connect(tenant).payRent({ value: RENT });
    await wait(59 * DAY);
    await refused(rental.connect(landlord).evict());
    await wait(DAY);
    await refused(rental.connect(other).evict());
    await expect(rental.connect(landlord).evict()).to.emit(rental, "LeaseEnded");
    await refused(rental.connect(tenant).payRent({ value: RENT }));
    await rental.connect(landlord).settleDeposit(0);
  });

  it("splits the deposit after the tenant moves out", async () => {
    await refused(rental.connect(landlord).settleDeposit(50));
    await refused(rental.connect(other).moveOut());
    await rental.connect(tenant).moveOut();
    await refused(rental.connect(tenant).settleDeposit(0));
    await refused(rental.connect(landlord).settleDeposit(DEPOSIT + 1));
    await rental.connect(landlord).settleDeposit(50);
    await expect(await rental.connect(tenant).withdraw()).to.changeEtherBalance(
      tenant,
      DEPOSIT - 50,
    );
    await expect(await rental.connect(landlord).withdraw()).to.changeEtherBalance(
      landlord,
      RENT + 50,
    );
  });

  it("returns the whole deposit if the landlord is late", async () => {
    await rental.connect(tenant).moveOut();
    await wait(13 * DAY);
    await refused(rental.connect(tenant).reclaimDeposit());
    await wait(DAY);
    await refused(rental.connect(landlord).settleDeposit(50));
    await refused(rental.connect(other).reclaimDeposit());
    await rental.connect(tenant).reclaimDeposit();
    await refused(rental.connect(tenant).reclaimDeposit());
    await expect(await rental.connect(tenant).withdraw()).to.changeEtherBalance(tenant, DEPOSIT);
  });

  it("takes a new tenant only when vacant", async () => {
    await refused(rental.connect(other).signLease({ value: RENT + DEPOSIT }));
    await rental.connect(tenant).moveOut();
    await rental.connect(landlord).settleDeposit(0);
    await refused(rental.connect(other).signLease({ value: RENT }));
    await expect(rental.connect(other).signLease({ value: RENT + DEPOSIT }))
      .to.emit(rental, "LeaseSigned")
      .withArgs(other.address);
  });
});
