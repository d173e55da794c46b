const { expect } = require("chai");
const { ethers } = require("hardhat");

const RATE = 100;
const DEPOSIT = 5000;

describe("ToolHire: hiring", () => {
  let shop, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ToolHire");
    shop = await factory.deploy();
    await shop.connect(owner).addTool(RATE, DEPOSIT);
  });

  it("pays the rent to the owner and takes the tool out of stock", async () => {
    await expect(
      await shop.connect(alice).hire(1, 3, { value: 3 * RATE + DEPOSIT }),
    ).to.changeEtherBalance(owner, 3 * RATE);
    expect(await shop.isAvailable(1)).to.equal(false);
    await expect(shop.connect(bob).hire(1, 1, { value: RATE + DEPOSIT })).to.be.reverted;
  });

  it("needs the exact payment for 1 to 30 days", async () => {
    await expect(shop.connect(alice).hire(1, 0, { value: DEPOSIT })).to.be.reverted;
    await expect(shop.connect(alice).hire(1, 31, { value: 31 * RATE + DEPOSIT })).to.be.reverted;
    await expect(shop.connect(alice).hire(1, 2, { value: RATE + DEPOSIT })).to.be.reverted;
    await expect(shop.connect(alice).hire(1, 2, { value: 3 * RATE + DEPOSIT })).to.be.reverted;
    await shop.connect(alice).hire(1, 30, { value: 30 * RATE + DEPOSIT });
  });

  it("hires out only tools that the owner added and has not retired", async () => {
    await expect(shop.connect(alice).addTool(RATE, DEPOSIT)).to.be.reverted;
    await expect(shop.connect(alice).hire(2, 1)).to.be.reverted;
    await expect(shop.connect(alice).retire(1)).to.be.reverted;
    await shop.connect(owner).retire(1);
    expect(await shop.isAvailable(1)).to.equal(false);
    await expect(shop.connect(alice).hire(1, 1, { value: RATE + DEPOSIT })).to.be.reverted;
  });
});
