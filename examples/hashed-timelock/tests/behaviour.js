const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const ZERO = ethers.constants.AddressZero;
const SECRET = ethers.utils.id("a secret");
const HASHLOCK = ethers.utils.sha256(SECRET);

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("HashedTimelock", () => {
  let swaps, sender, recipient, expiresAt;
  const lock = (value, duration = DAY, to = recipient.address) => swaps.lock(to, HASHLOCK, duration, { value });
  const claim = (id, secret = SECRET) => swaps.connect(recipient).claim(id, secret);

  beforeEach(async () => {
    [sender, recipient] = await ethers.getSigners();
    swaps = await ethers.deployContract("HashedTimelock");
    await lock(500);
    expiresAt = (await now()) + DAY;
    await lock(700, 2 * DAY);
  });

  it("numbers each swap, which needs ether, time and a recipient", async () => {
    await refused(lock(0));
    await refused(lock(1, 0));
    await refused(lock(1, DAY, ZERO));
    await expect(lock(1)).to.emit(swaps, "SwapLocked").withArgs(2, recipient.address, 1, HASHLOCK);
  });

  it("pays the recipient, once, for the secret", async () => {
    await refused(claim(0, HASHLOCK));
    await refused(swaps.claim(0, SECRET));
    const claimed = await claim(0);
    await expect(claimed).to.changeEtherBalance(recipient, 500);
    await expect(claimed).to.emit(swaps, "SwapClaimed").withArgs(0, SECRET);
    await refused(claim(0));
    await at(expiresAt);
    await refused(swaps.refund(0));
  });

  it("refunds the sender, once, for a swap that has expired", async () => {
    await at(expiresAt - 1);
    await refused(swaps.refund(0));
    await refused(claim(0));
    await refused(swaps.connect(recipient).refund(0));
    await expect(await swaps.refund(0)).to.changeEtherBalance(sender, 500);
    await refused(swaps.refund(0));
    await expect(await claim(1)).to.changeEtherBalance(recipient, 700);
  });
});
