const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("Will", () => {
  let will, owner, heir, other;

  beforeEach(async () => {
    [owner, heir, other] = await ethers.getSigners();
    will = await ethers.deployContract("Will", [heir.address, 30 * DAY]);
    await will.connect(owner).deposit({ value: 500 });
  });

  it("needs an heir", async () => {
    await refused(ethers.deployContract("Will", [ZERO, DAY]));
    expect(await will.heir()).to.equal(heir.address);
  });

  it("lets only the owner move the funds", async () => {
    await refused(will.connect(heir).deposit({ value: 1 }));
    await refused(will.connect(heir).withdraw(200));
    await refused(will.connect(owner).withdraw(501));
    await expect(await will.connect(owner).withdraw(200)).to.changeEtherBalance(owner, 200);
  });

  it("pays the heir after the whole period, and then ends", async () => {
    await wait(29 * DAY);
    await refused(will.connect(heir).claim());
    await wait(DAY);
    await refused(will.connect(other).claim());
    await expect(await will.connect(heir).claim()).to.changeEtherBalance(heir, 500);
    await refused(will.connect(heir).claim());
    await refused(will.connect(owner).deposit({ value: 1 }));
    await refused(will.connect(owner).checkIn());
  });

  it("restarts the period at every sign of life", async () => {
    await refused(will.connect(heir).checkIn());
    await wait(30 * DAY);
    await will.connect(owner).checkIn();
    await refused(will.connect(heir).claim());
    await wait(30 * DAY);
    await will.connect(owner).deposit({ value: 100 });
    await refused(will.connect(heir).claim());
    await wait(30 * DAY);
    await will.connect(owner).withdraw(200);
    await refused(will.connect(heir).claim());
    await wait(30 * DAY);
    await expect(will.connect(heir).claim())
      .to.emit(will, "InheritanceClaimed")
      .withArgs(heir.address, 400);
  });

  it("lets only the owner change the heir", async () => {
    await wait(30 * DAY);
    await refused(will.connect(other).setHeir(other.address));
    await refused(will.connect(owner).setHeir(ZERO));
    await will.connect(owner).setHeir(other.address);
    await refused(will.connect(other).claim());
    await wait(30 * DAY);
    await refused(will.connect(heir).claim());
    await expect(await will.connect(other).claim()).to.changeEtherBalance(other, 500);
  });
});
