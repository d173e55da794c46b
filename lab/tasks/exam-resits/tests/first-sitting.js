const { expect } = require("chai");
const { ethers } = require("hardhat");

const FEE = 700;

describe("ExamResits: first sitting", () => {
  let exam, examiner, alice, bob;

  beforeEach(async () => {
    [examiner, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ExamResits");
    exam = await factory.deploy(40, FEE);
    await exam.connect(alice).enrol();
  });

  it("records a first mark in full", async () => {
    expect(await exam.attemptsOf(alice.address)).to.equal(0);
    await exam.connect(examiner).recordMark(alice.address, 100);
    expect(await exam.markOf(alice.address)).to.equal(100);
    expect(await exam.attemptsOf(alice.address)).to.equal(1);
    expect(await exam.hasPassed(alice.address)).to.equal(true);
  });

  it("passes at the pass mark and fails below it", async () => {
    await exam.connect(bob).enrol();
    await exam.connect(examiner).recordMark(alice.address, 40);
    await exam.connect(examiner).recordMark(bob.address, 39);
    expect(await exam.hasPassed(alice.address)).to.equal(true);
    expect(await exam.hasPassed(bob.address)).to.equal(false);
    await expect(exam.connect(bob).enrol()).to.be.reverted;
  });

  it("takes one valid mark for a sitting, from the examiner", async () => {
    await expect(exam.connect(alice).recordMark(alice.address, 90)).to.be.reverted;
    await expect(exam.connect(examiner).recordMark(bob.address, 50)).to.be.reverted;
    await expect(exam.connect(examiner).recordMark(alice.address, 101)).to.be.reverted;
    await exam.connect(examiner).recordMark(alice.address, 20);
    await expect(exam.connect(examiner).recordMark(alice.address, 50)).to.be.reverted;
  });
});
