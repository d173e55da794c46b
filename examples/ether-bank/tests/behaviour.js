const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("EtherBank", () => {
  let bank, alice, bob;

  beforeEach(async () => {
    [alice, bob] = await ethers.getSigners();
    bank = await ethers.deployContract("EtherBank");
    await bank.connect(alice).deposit({ value: 500 });
  });

  it("adds up deposits, and refuses an empty one", async () => {
    await refused(bank.connect(bob).deposit());
    await expect(bank.connect(bob).deposit({ value: 200 }))
      .to.emit(bank, "Deposited")
      .withArgs(bob.address, 200);
    await bank.connect(bob).deposit({ value: 100 });
    expect(await bank.connect(bob).getBalance()).to.equal(300);
    expect(await bank.totalDeposits()).to.equal(800);
  });

  it("pays out no more than the caller's own balance", async () => {
    await bank.connect(bob).deposit({ value: 200 });
    await refused(bank.connect(alice).withdraw(501));
    await expect(await bank.connect(alice).withdraw(500)).to.changeEtherBalance(alice, 500);
    await refused(bank.connect(alice).withdraw(1));
    expect(await bank.totalDeposits()).to.equal(200);
  });

  it("transfers between accounts", async () => {
    await refused(bank.connect(alice).transferTo(bob.address, 501));
    await refused(bank.connect(alice).transferTo(ZERO, 1));
    await expect(bank.connect(alice).transferTo(bob.address, 200))
      .to.emit(bank, "Transferred")
      .withArgs(alice.address, bob.address, 200);
    expect(await bank.balances(alice.address)).to.equal(300);
    await expect(await bank.connect(bob).withdraw(200)).to.changeEtherBalance(bob, 200);
  });
});
