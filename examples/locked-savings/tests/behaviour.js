const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;

const refused = (call) => expect(call).to.be.reverted;

async function wait(seconds) {
  await network.provider.send("evm_increaseTime", [seconds]);
  await network.provider.send("evm_mine");
}

describe("LockedSavings", () => {
  let savings, alice, bob;

  beforeEach(async () => {
    [alice, bob] = await ethers.getSigners();
    savings = await ethers.deployContract("LockedSavings");
    await savings.connect(alice).deposit(10 * DAY, { value: 500 });
  });

  it("numbers deposits, and refuses an empty or endless one", async () => {
    await refused(savings.connect(bob).deposit(DAY));
    await refused(savings.connect(bob).deposit(3651 * DAY, { value: 200 }));
    await expect(savings.connect(bob).deposit(3650 * DAY, { value: 200 }))
      .to.emit(savings, "Deposited")
      .withArgs(1, bob.address, 200);
  });

  it("pays the owner once, after the unlock time", async () => {
    await savings.connect(bob).deposit(30 * DAY, { value: 900 });
    await wait(9 * DAY);
    await refused(savings.connect(alice).withdraw(0));
    await wait(DAY);
    await refused(savings.connect(bob).withdraw(0));
    await expect(await savings.connect(alice).withdraw(0)).to.changeEtherBalance(alice, 500);
    await refused(savings.connect(alice).withdraw(0));
    await refused(savings.connect(bob).withdraw(1));
  });

  it("lets only the owner extend a lock, within ten years", async () => {
    await refused(savings.connect(bob).extendLock(0, DAY));
    await refused(savings.connect(alice).extendLock(0, 3641 * DAY));
    await expect(savings.connect(alice).extendLock(0, 5 * DAY)).to.emit(savings, "LockExtended");
    await wait(14 * DAY);
    await refused(savings.connect(alice).withdraw(0));
    await wait(DAY);
    await expect(savings.connect(alice).withdraw(0)).to.emit(savings, "Withdrawn").withArgs(0, 500);
    await refused(savings.connect(alice).extendLock(0, DAY));
  });
});
