const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("MultisigWallet", () => {
  let wallet, alice, bob, carol, stranger;
  const approve = (owner, id = 0) => wallet.connect(owner).approve(id);

  beforeEach(async () => {
    [alice, bob, carol, stranger] = await ethers.getSigners();
    wallet = await ethers.deployContract("MultisigWallet", [[alice.address, bob.address, carol.address], 2]);
    await wallet.connect(stranger).deposit({ value: 1000 });
    await wallet.propose(stranger.address, 400);
  });

  it("needs distinct owners and a threshold that they can meet", async () => {
    const [a, b] = [alice.address, bob.address];
    for (const terms of [[[a, b], 0], [[a, b], 3], [[a, a], 2], [[a, ZERO], 2]]) {
      await refused(ethers.deployContract("MultisigWallet", terms));
    }
  });

  it("numbers the owners' proposals", async () => {
    await refused(wallet.connect(stranger).propose(bob.address, 5));
    await refused(wallet.propose(ZERO, 5));
    await refused(approve(alice, 1));
    await expect(wallet.propose(bob.address, 5)).to.emit(wallet, "PaymentProposed").withArgs(1, bob.address, 5);
    await approve(alice, 1);
    await expect(approve(bob, 0)).to.emit(wallet, "ApprovalAdded").withArgs(0, bob.address);
  });

  it("pays once, after two different owners approve", async () => {
    await refused(approve(stranger));
    await approve(alice);
    await refused(approve(alice));
    await refused(wallet.execute(0));
    await expect(approve(bob)).to.emit(wallet, "ThresholdReached");
    await refused(wallet.connect(stranger).execute(0));
    await expect(await wallet.connect(carol).execute(0)).to.changeEtherBalance(stranger, 400);
    await refused(wallet.execute(0));
    await refused(wallet.revoke(0));
  });

  it("waits for enough ether", async () => {
    await wallet.propose(stranger.address, 1001);
    await approve(alice, 1);
    await approve(bob, 1);
    await refused(wallet.execute(1));
    await wallet.deposit({ value: 1 });
    await expect(await wallet.execute(1)).to.changeEtherBalance(stranger, 1001);
  });

  it("stops counting an approval that its owner revokes", async () => {
    await approve(alice);
    await refused(wallet.connect(bob).revoke(0));
    await wallet.revoke(0);
    await expect(approve(bob)).to.emit(wallet, "ApprovalAdded");
    await approve(alice);
    await refused(wallet.connect(carol).revoke(0));
    await wallet.connect(bob).revoke(0);
    await refused(wallet.execute(0));
    await expect(approve(carol)).to.emit(wallet, "ThresholdReached");
  });

  it("lets the proposer cancel while approvals are short", async () => {
    await approve(alice);
    await approve(bob);
    await refused(wallet.cancel(0));
    await wallet.revoke(0);
    await refused(wallet.connect(bob).cancel(0));
    await wallet.cancel(0);
    await refused(approve(carol));
  });
});
