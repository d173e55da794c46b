const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("Prescriptions: refills", () => {
  let clinic, admin, doctor, pharmacy, otherPharmacy, patient;

  beforeEach(async () => {
    [admin, doctor, pharmacy, otherPharmacy, patient] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("Prescriptions");
    clinic = await factory.deploy();
    await clinic.connect(admin).addDoctor(doctor.address);
    await clinic.connect(admin).addPharmacy(pharmacy.address);
    await clinic.connect(doctor).prescribe(patient.address, 2, 30 * DAY);
    await clinic.connect(patient).choosePharmacy(1, pharmacy.address);
  });

  it("gives the first fill and each refill, then no more", async () => {
    expect(await clinic.fillsLeft(1)).to.equal(3);
    await clinic.connect(pharmacy).dispense(1);
    await wait(31 * DAY);
    await clinic.connect(pharmacy).dispense(1);
    await wait(31 * DAY);
    await clinic.connect(pharmacy).dispense(1);
    expect(await clinic.fillsLeft(1)).to.equal(0);
    await wait(31 * DAY);
    await expect(clinic.connect(pharmacy).dispense(1)).to.be.reverted;
  });

  it("counts the interval from the previous fill", async () => {
    await wait(20 * DAY);
    await clinic.connect(pharmacy).dispense(1);
    await wait(29 * DAY);
    await expect(clinic.connect(pharmacy).dispense(1)).to.be.reverted;
    await wait(2 * DAY);
    await clinic.connect(pharmacy).dispense(1);
  });

  it("keeps the interval across a change of pharmacy", async () => {
    await clinic.connect(admin).addPharmacy(otherPharmacy.address);
    await clinic.connect(pharmacy).dispense(1);
    await clinic.connect(patient).choosePharmacy(1, otherPharmacy.address);
    await expect(clinic.connect(otherPharmacy).dispense(1)).to.be.reverted;
    await wait(31 * DAY);
    await expect(clinic.connect(pharmacy).dispense(1)).to.be.reverted;
    await clinic.connect(otherPharmacy).dispense(1);
  });

  it("expires 180 days after it was written", async () => {
    await wait(150 * DAY);
    await clinic.connect(pharmacy).dispense(1);
    await wait(31 * DAY);
    await expect(clinic.connect(pharmacy).dispense(1)).to.be.reverted;
  });
});
