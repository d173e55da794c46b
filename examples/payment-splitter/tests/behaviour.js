const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("PaymentSplitter", () => {
  let splitter, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    splitter = await ethers.deployContract("PaymentSplitter");
  });

  it("lets only the owner add payees, each once", async () => {
    await refused(splitter.connect(alice).addPayee(alice.address, 3));
    await refused(splitter.connect(owner).addPayee(alice.address, 0));
    await refused(splitter.connect(owner).addPayee(ZERO, 3));
    await expect(splitter.connect(owner).addPayee(alice.address, 3))
      .to.emit(splitter, "PayeeAdded")
      .withArgs(alice.address, 3);
    await refused(splitter.connect(owner).addPayee(alice.address, 1));
  });

  it("takes ether only once the owner has fixed the shares", async () => {
    expect(await splitter.releasable(alice.address)).to.equal(0);
    await refused(splitter.connect(owner).activate());
    await splitter.connect(owner).addPayee(alice.address, 3);
    await refused(bob.sendTransaction({ to: splitter.address, value: 400 }));
    await refused(splitter.connect(alice).activate());
    await splitter.connect(owner).activate();
    await refused(splitter.connect(owner).addPayee(bob.address, 1));
    await expect(bob.sendTransaction({ to: splitter.address, value: 400 }))
      .to.emit(splitter, "PaymentReceived")
      .withArgs(bob.address, 400);
  });

  it("pays each payee their share, whenever they ask", async () => {
    await splitter.connect(owner).addPayee(alice.address, 3);
    await splitter.connect(owner).addPayee(bob.address, 1);
    await splitter.connect(owner).activate();
    await owner.sendTransaction({ to: splitter.address, value: 400 });
    await refused(splitter.connect(owner).release());
    await expect(await splitter.connect(alice).release()).to.changeEtherBalance(alice, 300);
    await refused(splitter.connect(alice).release());
    await owner.sendTransaction({ to: splitter.address, value: 800 });
    await expect(await splitter.connect(alice).release()).to.changeEtherBalance(alice, 600);
    await expect(await splitter.connect(bob).release()).to.changeEtherBalance(bob, 300);
  });
});
