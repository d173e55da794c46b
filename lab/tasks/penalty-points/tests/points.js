const { expect } = require("chai");
const { ethers } = require("hardhat");

const FEE = 650;

describe("PenaltyPoints: points", () => {
  let licences, authority, alice, bob;

  beforeEach(async () => {
    [authority, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("PenaltyPoints");
    licences = await factory.deploy(FEE);
    await licences.connect(authority).issue(alice.address);
  });

  it("has licences issued by the authority, once each", async () => {
    await expect(licences.connect(bob).issue(bob.address)).to.be.reverted;
    await expect(licences.connect(authority).issue(alice.address)).to.be.reverted;
    expect(await licences.canDrive(alice.address)).to.equal(true);
    expect(await licences.canDrive(bob.address)).to.equal(false);
  });

  it("lets the authority add 1 to 6 points to a licence", async () => {
    await expect(licences.connect(bob).addPoints(alice.address, 3)).to.be.reverted;
    await expect(licences.connect(authority).addPoints(bob.address, 3)).to.be.reverted;
    await expect(licences.connect(authority).addPoints(alice.address, 0)).to.be.reverted;
    await expect(licences.connect(authority).addPoints(alice.address, 7)).to.be.reverted;
    await licences.connect(authority).addPoints(alice.address, 6);
    await licences.connect(authority).addPoints(alice.address, 5);
    expect(await licences.pointsOf(alice.address)).to.equal(11);
    expect(await licences.canDrive(alice.address)).to.equal(true);
  });

  it("takes 3 points off for a course, once", async () => {
    await licences.connect(authority).addPoints(alice.address, 2);
    await expect(licences.connect(alice).takeCourse()).to.be.reverted;
    await licences.connect(authority).addPoints(alice.address, 5);
    await licences.connect(alice).takeCourse();
    expect(await licences.pointsOf(alice.address)).to.equal(4);
    await expect(licences.connect(alice).takeCourse()).to.be.reverted;
  });
});
