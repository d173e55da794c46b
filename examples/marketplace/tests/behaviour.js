const { expect } = require("chai");
const { ethers } = require("hardhat");

const PRICE = 500;

const refused = (call) => expect(call).to.be.reverted;

describe("Marketplace", () => {
  let market, parties, seller, buyer;
  const list = (price = PRICE) => market.connect(seller).list("A lamp", price);
  const buy = (id, value = PRICE) => market.connect(buyer).buy(id, { value });

  beforeEach(async () => {
    const signers = await ethers.getSigners();
    [, seller, buyer] = signers;
    parties = { operator: signers[0], seller, buyer };
    market = await ethers.deployContract("Marketplace");
    await list();
  });

  it("sells each listed order once, for its exact price", async () => {
    await refused(list(0));
    await refused(buy(1, 0));
    await expect(list(7)).to.emit(market, "OrderListed").withArgs(1, seller.address, 7);
    await refused(buy(1));
    await refused(buy(0, PRICE - 1));
    await expect(buy(0)).to.emit(market, "OrderPaid").withArgs(0, buyer.address);
    await refused(buy(0));
    await refused(market.connect(seller).delist(0));
    await buy(1, 7);
  });

  it("lets the seller delist an unsold order", async () => {
    await refused(market.delist(0));
    await market.connect(seller).delist(0);
    await refused(buy(0));
  });

  for (const [action, caller, paid] of [
    ["confirm", "buyer", "seller"],
    ["confirm", "operator", "seller"],
    ["refund", "seller", "buyer"],
    ["refund", "operator", "buyer"],
  ]) {
    it(`credits the ${paid} when the ${caller} calls ${action}`, async () => {
      await refused(market[action](0));
      await buy(0);
      await refused(market.connect(parties[paid])[action](0));
      await market.connect(parties[caller])[action](0);
      await refused(market.confirm(0));
      await refused(market.refund(0));
      await expect(await market.connect(parties[paid]).withdraw()).to.changeEtherBalance(parties[paid], PRICE);
      await refused(market.connect(parties[paid]).withdraw());
    });
  }

  it("pauses listings and purchases, and nothing else", async () => {
    await list();
    await buy(0);
    await refused(market.resume());
    await refused(market.connect(seller).pause());
    await market.pause();
    await refused(list());
    await refused(buy(1));
    await market.connect(buyer).confirm(0);
    await market.connect(seller).withdraw();
    await refused(market.connect(seller).resume());
    await market.resume();
    await buy(1);
  });
});
