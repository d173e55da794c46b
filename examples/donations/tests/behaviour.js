const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("Charity", () => {
  let charity, owner, beneficiary, alice, bob;

  beforeEach(async () => {
    [owner, beneficiary, alice, bob] = await ethers.getSigners();
    charity = await ethers.deployContract("Charity", [beneficiary.address, 100]);
    await charity.connect(alice).donate("Good luck", { value: 300 });
  });

  it("needs a beneficiary", async () => {
    await refused(ethers.deployContract("Charity", [ZERO, 100]));
    expect(await charity.beneficiary()).to.equal(beneficiary.address);
  });

  it("takes gifts from the minimum up", async () => {
    await refused(charity.connect(bob).donate("Hello", { value: 99 }));
    await expect(charity.connect(bob).donate("Hello", { value: 100 }))
      .to.emit(charity, "Donated")
      .withArgs(bob.address, 100, "Hello");
    expect(await charity.totalDonated()).to.equal(400);
  });

  it("ranks donors by all that they gave", async () => {
    await charity.connect(bob).donate("", { value: 300 });
    expect(await charity.topDonor()).to.equal(alice.address);
    await charity.connect(bob).donate("", { value: 100 });
    expect(await charity.topDonor()).to.equal(bob.address);
    expect(await charity.donations(bob.address)).to.equal(400);
  });

  it("pays only the beneficiary", async () => {
    await refused(charity.connect(owner).withdraw(100));
    await refused(charity.connect(beneficiary).withdraw(301));
    await expect(await charity.connect(beneficiary).withdraw(100)).to.changeEtherBalance(
      beneficiary,
      100,
    );
    expect(await charity.totalDonated()).to.equal(300);
  });

  it("stops gifts, but not withdrawals, when the owner closes it", async () => {
    await refused(charity.connect(alice).close());
    await expect(charity.connect(owner).close()).to.emit(charity, "AppealClosed");
    await refused(charity.connect(bob).donate("", { value: 100 }));
    await expect(await charity.connect(beneficiary).withdraw(300)).to.changeEtherBalance(
      beneficiary,
      300,
    );
  });
});
