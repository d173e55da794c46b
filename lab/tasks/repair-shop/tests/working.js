const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const FEE = 50;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("RepairShop: working", () => {
  let shop, mechanic, alice, bob;

  beforeEach(async () => {
    [mechanic, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("RepairShop");
    shop = await factory.deploy(FEE);
    await shop.connect(alice).dropOff("Buckled wheel", { value: FEE });
    await shop.connect(bob).dropOff("Chain", { value: FEE });
    await shop.connect(mechanic).quote(1, 800);
    await shop.connect(mechanic).quote(2, 900);
    await shop.connect(bob).accept(2, { value: 900 });
  });

  it("completes only accepted work, by the mechanic", async () => {
    await expect(shop.connect(mechanic).complete(1)).to.be.reverted;
    await shop.connect(alice).accept(1, { value: 800 });
    await expect(shop.connect(alice).pickUp(1)).to.be.reverted;
    await expect(shop.connect(alice).complete(1)).to.be.reverted;
    await shop.connect(mechanic).complete(1);
    expect(await shop.isReady(1)).to.equal(true);
  });

  it("pays the mechanic at pick-up, once", async () => {
    await shop.connect(alice).accept(1, { value: 800 });
    await expect(await shop.connect(mechanic).complete(1)).to.changeEtherBalance(mechanic, 0);
    await expect(shop.connect(bob).pickUp(1)).to.be.reverted;
    await expect(await shop.connect(alice).pickUp(1)).to.changeEtherBalance(mechanic, 800);
    expect(await shop.isReady(1)).to.equal(false);
    await expect(shop.connect(alice).pickUp(1)).to.be.reverted;
  });

  it("refunds the price 14 days after acceptance", async () => {
    await wait(5 * DAY);
    await shop.connect(alice).accept(1, { value: 800 });
    await wait(13 * DAY);
    await expect(shop.connect(alice).abandon(1)).to.be.reverted;
    await wait(2 * DAY);
    await expect(shop.connect(bob).abandon(1)).to.be.reverted;
    await expect(await shop.connect(alice).abandon(1)).to.changeEtherBalance(alice, 800);
    await expect(shop.connect(alice).abandon(1)).to.be.reverted;
    await expect(shop.connect(mechanic).complete(1)).to.be.reverted;
  });

  it("gives no refund once late work is complete", async () => {
    await wait(15 * DAY);
    await shop.connect(mechanic).complete(2);
    await expect(shop.connect(bob).abandon(2)).to.be.reverted;
  });
});
