const { expect } = require("chai");
const { ethers } = require("hardhat");

const NOBODY = ethers.constants.AddressZero;

describe("TicTacToe: results", () => {
  let game, x, o;

  async function playInTurn(cells) {
    for (const [move, cell] of cells.entries()) {
      await game.connect(move % 2 === 0 ? x : o).play(cell);
    }
  }

  beforeEach(async () => {
    [, x, o] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("TicTacToe");
    game = await factory.deploy(x.address, o.address);
  });

  it("ends when a row is made", async () => {
    await playInTurn([3, 0, 4, 1, 5]);
    expect(await game.winner()).to.equal(x.address);
    expect(await game.isOver()).to.equal(true);
    await expect(game.connect(o).play(2)).to.be.reverted;
  });

  it("lets O win with a column", async () => {
    await playInTurn([0, 2, 1, 5, 3, 8]);
    expect(await game.winner()).to.equal(o.address);
  });

  it("counts the rising diagonal", async () => {
    await playInTurn([2, 0, 4, 1, 6]);
    expect(await game.winner()).to.equal(x.address);
  });

  it("counts a diagonal made with the last cell as a win", async () => {
    await playInTurn([0, 1, 2, 3, 4, 6, 7, 5, 8]);
    expect(await game.winner()).to.equal(x.address);
  });

  it("draws on a full board", async () => {
    await playInTurn([0, 1, 2, 4, 3, 5, 7, 6, 8]);
    expect(await game.isOver()).to.equal(true);
    expect(await game.winner()).to.equal(NOBODY);
  });
});
