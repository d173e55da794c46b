const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;
const LAW = ethers.utils.id("law.pdf");
const ART = ethers.utils.id("art.pdf");

const refused = (call) => expect(call).to.be.reverted;

describe("CertificateRegistry", () => {
  let registry, owner, school, rival, student;

  beforeEach(async () => {
    [owner, school, rival, student] = await ethers.getSigners();
    registry = await ethers.deployContract("CertificateRegistry");
    await registry.connect(owner).setIssuer(school.address, true);
    await registry.connect(school).issueCertificate(LAW, student.address, "Law");
  });

  it("lets only issuers whom the owner chose issue", async () => {
    await refused(registry.connect(rival).issueCertificate(ART, student.address, "Art"));
    await refused(registry.connect(rival).setIssuer(rival.address, true));
    await registry.connect(owner).setIssuer(school.address, false);
    await refused(registry.connect(school).issueCertificate(ART, student.address, "Art"));
    await registry.connect(owner).setIssuer(rival.address, true);
    await refused(registry.connect(rival).issueCertificate(ART, ZERO, "Art"));
    await expect(registry.connect(rival).issueCertificate(ART, student.address, "Art"))
      .to.emit(registry, "CertificateIssued")
      .withArgs(ART, student.address);
  });

  it("verifies what was issued, under a hash that is used once", async () => {
    expect(await registry.isValid(LAW)).to.equal(true);
    expect(await registry.isValid(ART)).to.equal(false);
    await refused(registry.connect(school).issueCertificate(LAW, rival.address, "Law"));
    expect((await registry.certificates(LAW)).student).to.equal(student.address);
  });

  it("lets its own issuer revoke a certificate for good", async () => {
    await registry.connect(owner).setIssuer(rival.address, true);
    await refused(registry.connect(rival).revokeCertificate(LAW));
    await expect(registry.connect(school).revokeCertificate(LAW))
      .to.emit(registry, "CertificateRevoked")
      .withArgs(LAW);
    expect(await registry.isValid(LAW)).to.equal(false);
    await refused(registry.connect(school).issueCertificate(LAW, student.address, "Law"));
  });

  it("lets the owner revoke one that exists", async () => {
    await refused(registry.connect(owner).revokeCertificate(ART));
    await registry.connect(owner).revokeCertificate(LAW);
    expect(await registry.isValid(LAW)).to.equal(false);
  });
});
