const { expect } = require("chai");
const { ethers } = require("hardhat");

const FEE = 50;

describe("RepairShop: quoting", () => {
  let shop, mechanic, alice, bob;

  beforeEach(async () => {
    [mechanic, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("RepairShop");
    shop = await factory.deploy(FEE);
    await shop.connect(alice).dropOff("Buckled wheel", { value: FEE });
  });

  it("passes the exact inspection fee to the mechanic", async () => {
    await expect(shop.connect(bob).dropOff("Chain", { value: FEE - 1 })).to.be.reverted;
    await expect(shop.connect(bob).dropOff("Chain", { value: FEE + 1 })).to.be.reverted;
    await expect(await shop.connect(bob).dropOff("Chain", { value: FEE })).to.changeEtherBalance(
      mechanic,
      FEE,
    );
  });

  it("lets the customer answer only after the mechanic quotes", async () => {
    await expect(shop.connect(alice).accept(1)).to.be.reverted;
    await expect(shop.connect(alice).decline(1)).to.be.reverted;
    await expect(shop.connect(alice).quote(1, 1)).to.be.reverted;
    await shop.connect(mechanic).quote(1, 800);
    await expect(shop.connect(bob).accept(1, { value: 800 })).to.be.reverted;
    await expect(shop.connect(bob).decline(1)).to.be.reverted;
    await shop.connect(alice).accept(1, { value: 800 });
  });

  it("holds the customer to the latest quote and then fixes it", async () => {
    await shop.connect(mechanic).quote(1, 800);
    await shop.connect(mechanic).quote(1, 600);
    await expect(shop.connect(alice).accept(1, { value: 800 })).to.be.reverted;
    await expect(shop.connect(alice).accept(1, { value: 599 })).to.be.reverted;
    await shop.connect(alice).accept(1, { value: 600 });
    await expect(shop.connect(mechanic).quote(1, 900)).to.be.reverted;
    await expect(shop.connect(alice).decline(1)).to.be.reverted;
  });

  it("releases a declined bike at no further cost", async () => {
    await shop.connect(mechanic).quote(1, 800);
    await shop.connect(alice).decline(1);
    expect(await shop.isReady(1)).to.equal(true);
    await expect(shop.connect(alice).accept(1, { value: 800 })).to.be.reverted;
    await expect(await shop.connect(alice).pickUp(1)).to.changeEtherBalances(
      [mechanic, alice],
      [0, 0],
    );
  });
});
