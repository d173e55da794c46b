const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const { concat, defaultAbiCoder, keccak256 } = ethers.utils;
const leaf = (account, amount) =>
  keccak256(keccak256(defaultAbiCoder.encode(["address", "uint256"], [account.address, amount])));

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("MerkleAirdrop", () => {
  let airdrop, token, owner, alice, bob, leaves, root;
  const start = () => airdrop.start(root, 300);
  const claim = (account, amount, sibling) => airdrop.connect(account).claim(amount, [leaves[sibling]]);

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    token = await ethers.deployContract("TestToken");
    airdrop = await ethers.deployContract("MerkleAirdrop", [token.address]);
    leaves = [leaf(alice, 100), leaf(bob, 200)];
    root = keccak256(concat(leaves.toSorted()));
    for (const holder of [owner, bob]) {
      await token.mint(holder.address, 1000);
      await token.connect(holder).approve(airdrop.address, 1000);
    }
  });

  it("is started by the owner, once", async () => {
    await refused(airdrop.connect(bob).start(root, 300));
    await expect(start).to.changeTokenBalance(token, airdrop, 300);
    await refused(start());
  });

  it("pays each listed address its own amount, once", async () => {
    await start();
    await refused(claim(alice, 101, 1));
    await refused(claim(owner, 100, 1));
    await expect(() => claim(alice, 100, 1)).to.changeTokenBalance(token, alice, 100);
    await refused(claim(alice, 100, 1));
    await expect(claim(bob, 200, 0)).to.emit(airdrop, "TokensClaimed").withArgs(bob.address, 200);
  });

  it("returns the rest to the owner after 90 days", async () => {
    const closesAt = (await start().then(now)) + 90 * DAY;
    await claim(alice, 100, 1);
    await at(closesAt - 1);
    await refused(airdrop.close());
    await refused(claim(bob, 200, 0));
    await refused(airdrop.connect(bob).close());
    await expect(airdrop.close).to.changeTokenBalance(token, owner, 200);
  });
});
