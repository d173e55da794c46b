const { expect } = require("chai");
const { ethers, network } = require("hardhat");

const DAY = 24 * 60 * 60;
const ZERO = ethers.constants.AddressZero;
const PRICE = 1000;
const [Funded, Shipped, Disputed, Released, Refunded] = [1, 2, 3, 4, 5];

const refused = (call) => expect(call).to.be.reverted;
const now = async () => (await ethers.provider.getBlock("latest")).timestamp;
// The next call runs at this time, and each later one at least a second after the last.
const at = (time) => network.provider.send("evm_setNextBlockTimestamp", [Number(time)]);

describe("Escrow", () => {
  let escrow, buyer, seller, arbiter, stranger;
  const deposit = () => escrow.connect(buyer).deposit({ value: PRICE });
  const ship = () => deposit().then(() => escrow.connect(seller).ship());
  const dispute = () => ship().then(() => escrow.connect(buyer).dispute());

  beforeEach(async () => {
    [stranger, buyer, seller, arbiter] = await ethers.getSigners();
    escrow = await ethers.deployContract("Escrow", [buyer.address, seller.address, arbiter.address, PRICE]);
  });

  it("needs three parties and a price", async () => {
    const terms = [buyer.address, seller.address, arbiter.address, PRICE];
    for (const [index, zero] of [ZERO, ZERO, ZERO, 0].entries()) {
      await refused(ethers.deployContract("Escrow", terms.with(index, zero)));
    }
  });

  it("takes the exact price from the buyer, once", async () => {
    await refused(escrow.connect(stranger).deposit({ value: PRICE }));
    await refused(escrow.connect(buyer).deposit({ value: PRICE - 1 }));
    await refused(escrow.connect(buyer).deposit({ value: PRICE + 1 }));
    await expect(deposit()).to.emit(escrow, "Deposited").withArgs(PRICE);
    expect(await escrow.state()).to.equal(Funded);
    await refused(deposit());
  });

  it("lets the seller ship what is paid for, within 7 days", async () => {
    await refused(escrow.connect(seller).ship());
    await deposit();
    await refused(escrow.connect(buyer).ship());
    await at((await now()) + 7 * DAY - 60);
    await escrow.connect(seller).ship();
    expect(await escrow.state()).to.equal(Shipped);
    await at(await escrow.shipBy());
    await refused(escrow.connect(buyer).reclaim());
  });

  it("refunds the buyer when nothing was shipped in time", async () => {
    await deposit();
    await at((await now()) + 7 * DAY - 1);
    await refused(escrow.connect(buyer).reclaim());
    await refused(escrow.connect(seller).ship());
    await refused(escrow.connect(seller).reclaim());
    await expect(await escrow.connect(buyer).reclaim()).to.changeEtherBalance(buyer, PRICE);
    expect(await escrow.state()).to.equal(Refunded);
  });

  it("pays the seller when the buyer confirms", async () => {
    await deposit();
    await refused(escrow.connect(buyer).release());
    await escrow.connect(seller).ship();
    await expect(await escrow.connect(buyer).release()).to.changeEtherBalance(seller, PRICE);
    expect(await escrow.state()).to.equal(Released);
  });

  it("lets the seller collect after 14 silent days", async () => {
    await ship();
    await at((await now()) + 14 * DAY - 1);
    await refused(escrow.connect(seller).release());
    await refused(escrow.connect(buyer).dispute());
    await refused(escrow.connect(stranger).release());
    await expect(await escrow.connect(seller).release()).to.changeEtherBalance(seller, PRICE);
  });

  it("holds the payment during the buyer's dispute", async () => {
    await ship();
    await refused(escrow.connect(arbiter).resolve(true));
    await refused(escrow.connect(seller).dispute());
    await escrow.connect(buyer).dispute();
    expect(await escrow.state()).to.equal(Disputed);
    await at(await escrow.inspectBy());
    await refused(escrow.connect(seller).release());
  });

  for (const forSeller of [true, false]) {
    it(`lets the arbiter decide for the ${forSeller ? "seller" : "buyer"}`, async () => {
      await dispute();
      const winner = forSeller ? seller : buyer;
      await refused(escrow.connect(winner).resolve(forSeller));
      await expect(await escrow.connect(arbiter).resolve(forSeller)).to.changeEtherBalance(winner, PRICE);
      expect(await escrow.state()).to.equal(forSeller ? Released : Refunded);
    });
  }
});
