const { expect } = require("chai");
const { ethers } = require("hardhat");

const RATE = 100;
const DEPOSIT = 5000;

describe("ToolHire: returning", () => {
  let shop, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ToolHire");
    shop = await factory.deploy();
    await shop.connect(owner).addTool(RATE, DEPOSIT);
    await shop.connect(alice).hire(1, 1, { value: RATE + DEPOSIT });
  });

  it("is handed back by the customer, then inspected by the owner", async () => {
    await expect(shop.connect(owner).inspect(1, 0)).to.be.reverted;
    await expect(shop.connect(bob).handBack(1)).to.be.reverted;
    await shop.connect(alice).handBack(1);
    expect(await shop.isAvailable(1)).to.equal(false);
    await expect(shop.connect(alice).inspect(1, 0)).to.be.reverted;
    await expect(await shop.connect(owner).inspect(1, 0)).to.changeEtherBalance(alice, DEPOSIT);
    expect(await shop.isAvailable(1)).to.equal(true);
  });

  it("takes damage out of the deposit", async () => {
    await shop.connect(alice).handBack(1);
    await expect(shop.connect(owner).inspect(1, DEPOSIT + 1)).to.be.reverted;
    await expect(await shop.connect(owner).inspect(1, 1200)).to.changeEtherBalances(
      [owner, alice],
      [1200, DEPOSIT - 1200],
    );
  });

  it("settles a hire only once", async () => {
    await shop.connect(owner).addTool(RATE, DEPOSIT);
    await shop.connect(bob).hire(2, 1, { value: RATE + DEPOSIT });
    await shop.connect(alice).handBack(1);
    await shop.connect(owner).inspect(1, DEPOSIT);
    await expect(shop.connect(owner).inspect(1, 0)).to.be.reverted;
    await expect(shop.connect(alice).handBack(1)).to.be.reverted;
  });

  it("does not retire a tool before its inspection", async () => {
    await expect(shop.connect(owner).retire(1)).to.be.reverted;
    await shop.connect(alice).handBack(1);
    await expect(shop.connect(owner).retire(1)).to.be.reverted;
    await shop.connect(owner).inspect(1, 0);
    await shop.connect(owner).retire(1);
  });
});
