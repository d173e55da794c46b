const { expect } = require("chai");
const { ethers } = require("hardhat");

const ADMIN = ethers.utils.id("ADMIN_ROLE");
const EDITOR = ethers.utils.id("EDITOR_ROLE");

const refused = (call) => expect(call).to.be.reverted;

describe("RoleManager", () => {
  let roles, admin, alice, bob;

  beforeEach(async () => {
    [admin, alice, bob] = await ethers.getSigners();
    roles = await ethers.deployContract("RoleManager");
  });

  it("lets only an admin grant a role, once", async () => {
    await refused(roles.connect(alice).grantRole(EDITOR, alice.address));
    await expect(roles.connect(admin).grantRole(EDITOR, alice.address))
      .to.emit(roles, "RoleGranted")
      .withArgs(EDITOR, alice.address);
    await refused(roles.connect(admin).grantRole(EDITOR, alice.address));
    await refused(roles.connect(alice).grantRole(EDITOR, bob.address));
  });

  it("lets an editor set the config until an admin revokes the role", async () => {
    await refused(roles.connect(alice).setConfig(7));
    await refused(roles.connect(admin).revokeRole(EDITOR, alice.address));
    await roles.connect(admin).grantRole(EDITOR, alice.address);
    await roles.connect(alice).setConfig(7);
    expect(await roles.config()).to.equal(7);
    await refused(roles.connect(bob).revokeRole(EDITOR, alice.address));
    await expect(roles.connect(admin).revokeRole(EDITOR, alice.address))
      .to.emit(roles, "RoleRevoked")
      .withArgs(EDITOR, alice.address);
    await refused(roles.connect(alice).setConfig(8));
  });

  it("always keeps an admin", async () => {
    await refused(roles.connect(admin).revokeRole(ADMIN, admin.address));
    await roles.connect(admin).grantRole(ADMIN, bob.address);
    await roles.connect(bob).revokeRole(ADMIN, admin.address);
    await refused(roles.connect(admin).grantRole(ADMIN, admin.address));
    expect(await roles.hasRole(ADMIN, bob.address)).to.equal(true);
  });
});
