const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const ZERO = ethers.constants.AddressZero;
const FEE = 100;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("NameRegistry", () => {
  let registry, owner, alice, bob;

  beforeEach(async () => {
    [owner, alice, bob] = await ethers.getSigners();
    registry = await ethers.deployContract("NameRegistry", [FEE]);
    await registry.connect(alice).register("ada", { value: FEE });
  });

  it("registers a free name for the exact fee", async () => {
    await refused(registry.connect(bob).register("ada", { value: FEE }));
    await refused(registry.connect(bob).register("", { value: FEE }));
    await refused(registry.connect(bob).register("bo", { value: FEE - 1 }));
    await expect(registry.connect(bob).register("bo", { value: FEE }))
      .to.emit(registry, "NameRegistered")
      .withArgs("bo", bob.address);
    expect(await registry.resolve("bo")).to.equal(bob.address);
  });

  it("lets only the holder renew", async () => {
    await refused(registry.connect(bob).renew("ada", { value: FEE }));
    await refused(registry.connect(alice).renew("ada"));
    await registry.connect(alice).renew("ada", { value: FEE });
    await wait(729 * DAY);
    expect(await registry.resolve("ada")).to.equal(alice.address);
  });

  it("lets only the holder transfer", async () => {
    await refused(registry.connect(bob).transferName("ada", bob.address));
    await refused(registry.connect(alice).transferName("ada", ZERO));
    await registry.connect(alice).transferName("ada", bob.address);
    expect(await registry.resolve("ada")).to.equal(bob.address);
  });

  it("frees a name after a year", async () => {
    await wait(365 * DAY);
    expect(await registry.resolve("ada")).to.equal(ZERO);
    await refused(registry.connect(alice).renew("ada", { value: FEE }));
    await refused(registry.connect(alice).transferName("ada", bob.address));
    await registry.connect(bob).register("ada", { value: FEE });
    expect(await registry.resolve("ada")).to.equal(bob.address);
  });

  it("pays the fees to the owner", async () => {
    await refused(registry.connect(alice).withdraw());
    await expect(await registry.connect(owner).withdraw()).to.changeEtherBalance(owner, FEE);
  });
});
