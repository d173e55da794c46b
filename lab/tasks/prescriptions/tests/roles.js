const { expect } = require("chai");
const { ethers } = require("hardhat");

const DAY = 24 * 60 * 60;

describe("Prescriptions: roles", () => {
  let clinic, admin, doctor, otherDoctor, pharmacy, otherPharmacy, patient;

  beforeEach(async () => {
    [admin, doctor, otherDoctor, pharmacy, otherPharmacy, patient] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("Prescriptions");
    clinic = await factory.deploy();
    await clinic.connect(admin).addDoctor(doctor.address);
    await clinic.connect(admin).addPharmacy(pharmacy.address);
    await clinic.connect(doctor).prescribe(patient.address, 2, DAY);
  });

  it("lets only the admin register and only doctors prescribe", async () => {
    await expect(clinic.connect(doctor).addDoctor(patient.address)).to.be.reverted;
    await expect(clinic.connect(doctor).addPharmacy(patient.address)).to.be.reverted;
    await expect(clinic.connect(pharmacy).prescribe(patient.address, 2, DAY)).to.be.reverted;
    await clinic.connect(doctor).prescribe(patient.address, 0, DAY);
    expect(await clinic.fillsLeft(2)).to.equal(1);
  });

  it("dispenses only after the patient chose a registered pharmacy", async () => {
    await expect(clinic.connect(pharmacy).dispense(1)).to.be.reverted;
    await expect(clinic.connect(pharmacy).choosePharmacy(1, pharmacy.address)).to.be.reverted;
    await expect(clinic.connect(patient).choosePharmacy(1, otherPharmacy.address)).to.be.reverted;
    await clinic.connect(patient).choosePharmacy(1, pharmacy.address);
    await clinic.connect(pharmacy).dispense(1);
  });

  it("stops when its own doctor revokes it", async () => {
    await clinic.connect(admin).addDoctor(otherDoctor.address);
    await clinic.connect(patient).choosePharmacy(1, pharmacy.address);
    await expect(clinic.connect(otherDoctor).revoke(1)).to.be.reverted;
    await clinic.connect(doctor).revoke(1);
    await expect(clinic.connect(pharmacy).dispense(1)).to.be.reverted;
  });
});
