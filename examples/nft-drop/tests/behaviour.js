const { expect } = require("chai");
const { ethers } = require("hardhat");

const PRICE = 100;

const refused = (call) => expect(call).to.be.reverted;

describe("NftDrop", () => {
  let drop, artist, alice, bob;
  const mint = (buyer, quantity, value = quantity * PRICE) => drop.connect(buyer).mint(quantity, { value });
  const startSale = () => drop.startPresale().then(() => drop.startSale());

  beforeEach(async () => {
    [artist, alice, bob] = await ethers.getSigners();
    drop = await ethers.deployContract("NftDrop", ["Birds", "BIRD", PRICE]);
  });

  it("goes through its phases in order, led by the artist", async () => {
    const steps = [["allow", bob.address, 1], ["startPresale"], ["startSale"], ["close"], ["reveal", "art/"]];
    for (const [index, [action, ...rest]] of steps.entries()) {
      await refused(drop.connect(alice)[action](...rest));
      for (const [late, ...values] of steps.slice(Math.max(index, 1) + 1)) await refused(drop[late](...values));
      await drop[action](...rest);
    }
    for (const [action, ...rest] of steps) await refused(drop[action](...rest));
  });

  it("mints up to each allowance in the presale", async () => {
    await drop.allow(alice.address, 7);
    await refused(mint(alice, 1));
    await drop.startPresale();
    await refused(mint(bob, 1));
    await refused(mint(alice, 6, 6 * PRICE - 1));
    await mint(alice, 6);
    await refused(mint(alice, 2));
    await mint(alice, 1);
    expect(await drop.balanceOf(alice.address)).to.equal(7);
  });

  it("mints 1 to 5 for the exact price in the public sale", async () => {
    await startSale();
    for (const [quantity, value] of [[0], [6], [2, PRICE], [1, 2 * PRICE]]) await refused(mint(bob, quantity, value));
    await expect(mint(bob, 5)).to.emit(drop, "Minted").withArgs(bob.address, 5);
    await mint(alice, 1);
    expect([await drop.ownerOf(5), await drop.ownerOf(6)]).to.eql([bob.address, alice.address]);
  });

  it("never mints more than 1000", async () => {
    await drop.allow(alice.address, 2000);
    await drop.startPresale();
    for (let round = 0; round < 4; round++) await mint(alice, 250);
    await refused(mint(alice, 1));
  });

  it("reveals the artwork and pays the artist", async () => {
    await startSale();
    await mint(alice, 2);
    await drop.close();
    await refused(mint(alice, 1));
    expect(await drop.tokenURI(2)).to.equal("");
    await drop.reveal("art/");
    expect(await drop.tokenURI(2)).to.equal("art/2");
    await refused(drop.connect(alice).withdraw());
    await expect(await drop.withdraw()).to.changeEtherBalance(artist, 2 * PRICE);
  });
});
