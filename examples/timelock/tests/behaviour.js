const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("TimelockVault", () => {
  let vault, owner, guardian, recovery, payee;
  const announce = (amount = 400) => vault.announce(payee.address, amount);

  beforeEach(async () => {
    [owner, guardian, recovery, payee] = await ethers.getSigners();
    vault = await ethers.deployContract("TimelockVault", [guardian.address, recovery.address]);
    await vault.connect(payee).deposit({ value: 1000 });
  });

  it("takes one announcement at a time from the owner, within the balance", async () => {
    await refused(vault.connect(guardian).announce(payee.address, 400));
    await refused(vault.announce(ZERO, 400));
    await refused(announce(0));
    await refused(announce(1001));
    await expect(announce(1000)).to.emit(vault, "WithdrawalAnnounced");
    await refused(announce());
  });

  it("pays after 2 days, once", async () => {
    await announce();
    await at((await now()) + 2 * DAY - 1);
    await refused(vault.withdraw());
    await refused(vault.connect(payee).withdraw());
    await expect(await vault.withdraw()).to.changeEtherBalance(payee, 400);
    await refused(vault.withdraw());
  });

  it("lets the owner or the guardian cancel", async () => {
    for (const party of [owner, guardian]) {
      await announce();
      await refused(vault.connect(payee).cancel());
      await vault.connect(party).cancel();
      await at(await vault.unlocksAt());
      await refused(vault.withdraw());
    }
  });

  for (const isWaiting of [false, true]) {
    it(`lets the guardian freeze and recover ${isWaiting ? "a waiting" : "a locked"} vault`, async () => {
      if (isWaiting) await announce();
      await refused(vault.connect(guardian).recover());
      await refused(vault.freeze());
      await vault.connect(guardian).freeze();
      await at((await now()) + 2 * DAY);
      await refused(vault.withdraw());
      await refused(announce());
      await refused(vault.recover());
      await expect(await vault.connect(guardian).recover()).to.changeEtherBalance(recovery, 1000);
      await refused(vault.deposit({ value: 1 }));
    });
  }
});
