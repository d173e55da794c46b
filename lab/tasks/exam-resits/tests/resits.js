const { expect } = require("chai");
const { ethers } = require("hardhat");

const FEE = 700;

describe("ExamResits: resits", () => {
  let exam, examiner, alice, bob;

  beforeEach(async () => {
    [examiner, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("ExamResits");
    exam = await factory.deploy(40, FEE);
    await exam.connect(alice).enrol();
    await exam.connect(examiner).recordMark(alice.address, 25);
  });

  it("forwards the exact fee to the examiner", async () => {
    await expect(exam.connect(alice).bookResit({ value: FEE - 1 })).to.be.reverted;
    await expect(exam.connect(alice).bookResit({ value: FEE + 1 })).to.be.reverted;
    await expect(await exam.connect(alice).bookResit({ value: FEE })).to.changeEtherBalance(
      examiner,
      FEE,
    );
  });

  it("caps a resit pass at the pass mark", async () => {
    await exam.connect(alice).bookResit({ value: FEE });
    await exam.connect(examiner).recordMark(alice.address, 85);
    expect(await exam.markOf(alice.address)).to.equal(40);
    expect(await exam.hasPassed(alice.address)).to.equal(true);
  });

  it("books a resit only after a fail", async () => {
    await expect(exam.connect(bob).bookResit({ value: FEE })).to.be.reverted;
    await exam.connect(alice).bookResit({ value: FEE });
    await expect(exam.connect(alice).bookResit({ value: FEE })).to.be.reverted;
    await exam.connect(examiner).recordMark(alice.address, 60);
    await expect(exam.connect(alice).bookResit({ value: FEE })).to.be.reverted;
  });

  it("allows three sittings in all", async () => {
    await exam.connect(alice).bookResit({ value: FEE });
    await exam.connect(examiner).recordMark(alice.address, 30);
    await exam.connect(alice).bookResit({ value: FEE });
    await exam.connect(examiner).recordMark(alice.address, 35);
    expect(await exam.markOf(alice.address)).to.equal(35);
    expect(await exam.attemptsOf(alice.address)).to.equal(3);
    await expect(exam.connect(alice).bookResit({ value: FEE })).to.be.reverted;
  });
});
