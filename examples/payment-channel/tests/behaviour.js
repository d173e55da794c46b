const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const DEPOSIT = 1000;

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("PaymentChannel", () => {
  let channel, sender, recipient, expiresAt;
  const close = (amount, signature) => channel.connect(recipient).close(amount, signature);

  async function sign(amount, { signer = sender, address = channel.address, chainId = network.config.chainId } = {}) {
    const message = ethers.utils.solidityKeccak256(["uint256", "uint256", "uint256"], [chainId, address, amount]);
    return signer.signMessage(ethers.utils.arrayify(message));
  }

  beforeEach(async () => {
    [sender, recipient] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("PaymentChannel");
    channel = await factory.deploy(recipient.address, DAY, { value: DEPOSIT });
    expiresAt = (await now()) + DAY;
  });

  it("pays the signed total to the recipient, once, and the rest to the sender", async () => {
    const signature = await sign(300);
    await refused(channel.close(300, signature));
    await expect(await close(300, signature)).to.changeEtherBalance(recipient, 300);
    await refused(close(300, signature));
    await refused(channel.connect(recipient).reclaim());
    await expect(await channel.reclaim()).to.changeEtherBalance(sender, DEPOSIT - 300);
    await refused(channel.reclaim());
  });

  it("accepts only the sender's signature for this total, channel and chain", async () => {
    await refused(close(301, await sign(300)));
    for (const other of [{ signer: recipient }, { address: sender.address }, { chainId: 1 }]) {
      await refused(close(300, await sign(300, other)));
    }
    await refused(close(DEPOSIT + 1, await sign(DEPOSIT + 1)));
    await expect(close(DEPOSIT, await sign(DEPOSIT))).to.emit(channel, "ChannelClosed").withArgs(DEPOSIT);
  });

  it("returns everything to the sender when it expires", async () => {
    await at(expiresAt - 1);
    await refused(channel.reclaim());
    await refused(close(300, await sign(300)));
    await expect(await channel.reclaim()).to.changeEtherBalance(sender, DEPOSIT);
  });

  it("lets the sender move the expiry, but only later", async () => {
    await refused(channel.extend(expiresAt - 1));
    await refused(channel.connect(recipient).extend(expiresAt + DAY));
    await channel.extend(expiresAt + DAY);
    await at(expiresAt);
    await refused(channel.reclaim());
    await close(300, await sign(300));
  });
});
