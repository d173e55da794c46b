const { expect } = require("chai");
const { ethers } = require("hardhat");

const NOBODY = ethers.constants.AddressZero;

describe("TicTacToe: moves", () => {
  let game, x, o, stranger;

  beforeEach(async () => {
    [, x, o, stranger] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("TicTacToe");
    game = await factory.deploy(x.address, o.address);
  });

  it("needs two different players", async () => {
    const factory = await ethers.getContractFactory("TicTacToe");
    await expect(factory.deploy(x.address, x.address)).to.be.reverted;
  });

  it("alternates, starting with X", async () => {
    await expect(game.connect(o).play(0)).to.be.reverted;
    await expect(game.connect(stranger).play(0)).to.be.reverted;
    await game.connect(x).play(0);
    await expect(game.connect(x).play(1)).to.be.reverted;
    await game.connect(o).play(1);
    expect(await game.ownerOf(0)).to.equal(x.address);
    expect(await game.ownerOf(1)).to.equal(o.address);
    expect(await game.ownerOf(2)).to.equal(NOBODY);
  });

  it("takes only free cells on the board", async () => {
    await game.connect(x).play(4);
    await expect(game.connect(o).play(4)).to.be.reverted;
    await expect(game.connect(o).play(9)).to.be.reverted;
    await game.connect(o).play(8);
    expect(await game.isOver()).to.equal(false);
  });
});
