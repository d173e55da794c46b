const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const HOUR = 60 * 60;
const NOBODY = ethers.constants.AddressZero;
const DEPOSIT = 500;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("Lockers: freeing", () => {
  let lockers, attendant, alice, bob;

  beforeEach(async () => {
    [attendant, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("Lockers");
    lockers = await factory.deploy(3, DEPOSIT);
    await lockers.connect(alice).take(1, { value: DEPOSIT });
    await lockers.connect(bob).take(2, { value: DEPOSIT });
  });

  it("returns the deposit to the holder, once", async () => {
    await expect(lockers.connect(bob).release(1)).to.be.reverted;
    await expect(await lockers.connect(alice).release(1)).to.changeEtherBalance(alice, DEPOSIT);
    await expect(lockers.connect(alice).release(1)).to.be.reverted;
    expect(await lockers.holderOf(1)).to.equal(NOBODY);
    await lockers.connect(alice).take(3, { value: DEPOSIT });
  });

  it("lets only the attendant evict, after 24 hours", async () => {
    await wait(23 * HOUR);
    await expect(lockers.connect(attendant).evict(1)).to.be.reverted;
    await wait(2 * HOUR);
    await expect(lockers.connect(bob).evict(1)).to.be.reverted;
    await expect(await lockers.connect(attendant).evict(1)).to.changeEtherBalances(
      [attendant, alice],
      [DEPOSIT, 0],
    );
  });

  it("leaves an evicted locker free", async () => {
    await wait(25 * HOUR);
    await lockers.connect(attendant).evict(1);
    await expect(lockers.connect(attendant).evict(1)).to.be.reverted;
    await expect(lockers.connect(alice).release(1)).to.be.reverted;
    await lockers.connect(alice).take(1, { value: DEPOSIT });
  });
});
