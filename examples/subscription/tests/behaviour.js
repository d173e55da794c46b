const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const FEE = 100;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("Subscription", () => {
  let subscription, provider, customer, paidUntil;
  const subscribe = (value = FEE) => subscription.connect(customer).subscribe({ value });
  const renew = (value = FEE) => subscription.connect(customer).renew({ value });
  const markOverdue = () => at(paidUntil).then(() => subscription.markOverdue());

  beforeEach(async () => {
    [provider, customer] = await ethers.getSigners();
    subscription = await ethers.deployContract("Subscription", [customer.address, FEE]);
    await subscribe();
    paidUntil = (await now()) + 30 * DAY;
  });

  it("adds 30 days for each exact fee from the customer", async () => {
    await refused(subscribe());
    await refused(renew(FEE + 1));
    await refused(subscription.renew({ value: FEE }));
    await expect(renew()).to.emit(subscription, "Renewed").withArgs(paidUntil + 30 * DAY);
  });

  it("falls overdue when the time runs out, and can be renewed for 7 days", async () => {
    await at(paidUntil - 1);
    await refused(subscription.markOverdue());
    await subscription.markOverdue();
    await refused(renew(FEE - 1));
    await at(paidUntil + 7 * DAY - 1);
    await expect(renew()).to.emit(subscription, "Renewed").withArgs(paidUntil + 30 * DAY);
  });

  it("expires after those 7 days", async () => {
    await markOverdue();
    await at(paidUntil + 7 * DAY - 1);
    await refused(subscription.expire());
    await refused(renew());
    await expect(subscription.expire()).to.emit(subscription, "Expired");
    await subscribe();
    expect(await subscription.paidUntil()).to.equal((await now()) + 30 * DAY);
  });

  it("cannot be renewed late even if nobody marked it", async () => {
    await at(paidUntil + 7 * DAY);
    await refused(renew());
    await subscription.markOverdue();
  });

  for (const isOverdue of [false, true]) {
    it(`lets the customer cancel when ${isOverdue ? "overdue" : "active"}, and come back`, async () => {
      if (isOverdue) await markOverdue();
      await refused(subscription.cancel());
      await subscription.connect(customer).cancel();
      await refused(renew());
      await refused(subscribe(FEE - 1));
      await refused(subscription.subscribe({ value: FEE }));
      await expect(subscribe()).to.emit(subscription, "Subscribed");
    });
  }

  it("pays the fees to the provider", async () => {
    await renew();
    await refused(subscription.connect(customer).collect());
    await expect(await subscription.collect()).to.changeEtherBalance(provider, 2 * FEE);
  });
});
