const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const [COLLATERAL, PRINCIPAL, OWED] = [5000, 1000, 1100];

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("SecuredLoan", () => {
  let loan, token, borrower, lender;
  const request = (owed, value) => ethers.getContractFactory("SecuredLoan").then((factory) =>
    factory.deploy(token.address, PRINCIPAL, owed, 30 * DAY, { value }));
  const fund = () => loan.connect(lender).fund();

  beforeEach(async () => {
    [borrower, lender] = await ethers.getSigners();
    token = await ethers.deployContract("TestToken");
    loan = await request(OWED, COLLATERAL);
    for (const party of [borrower, lender]) {
      await token.mint(party.address, 9000);
      await token.connect(party).approve(loan.address, 9000);
    }
  });

  it("needs collateral, and a debt of at least the principal", async () => {
    await refused(request(OWED, 0));
    await refused(request(PRINCIPAL - 1, COLLATERAL));
  });

  it("sends the first lender's tokens to the borrower", async () => {
    await refused(loan.repay(1));
    await expect(fund).to.changeTokenBalances(token, [lender, borrower], [-PRINCIPAL, PRINCIPAL]);
    await refused(fund());
    await refused(loan.cancel());
  });

  it("returns the collateral of a request that the borrower withdraws", async () => {
    await refused(loan.connect(lender).cancel());
    await expect(await loan.cancel()).to.changeEtherBalance(borrower, COLLATERAL);
    await refused(fund());
  });

  it("is repaid in parts, and the last returns the collateral", async () => {
    await fund();
    await refused(loan.connect(lender).repay(100));
    await refused(loan.repay(0));
    await expect(await loan.repay(100)).to.changeEtherBalance(borrower, 0);
    await refused(loan.repay(OWED - 99));
    await expect(await loan.repay(OWED - 100)).to.changeEtherBalance(borrower, COLLATERAL);
    expect(await token.balanceOf(lender.address)).to.equal(9000 - PRINCIPAL + OWED);
    await at(await loan.dueAt());
    await refused(loan.connect(lender).seize());
  });

  it("gives the collateral to the lender from the due date on", async () => {
    await fund();
    await at((await now()) + 30 * DAY - 1);
    await refused(loan.connect(lender).seize());
    await refused(loan.repay(OWED));
    await refused(loan.repay(1));
    await refused(loan.seize());
    await expect(await loan.connect(lender).seize()).to.changeEtherBalance(lender, COLLATERAL);
  });
});
