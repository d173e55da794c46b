const { expect } = require("chai");
const { ethers } = require("hardhat");

const refused = (call) => expect(call).to.be.reverted;

describe("Exchange", () => {
  let exchange, alice, bob, token;

  beforeEach(async () => {
    [alice, bob] = await ethers.getSigners();
    token = await ethers.deployContract("TestToken");
    exchange = await ethers.deployContract("Exchange", [token.address]);
    await token.mint(alice.address, 10000);
    await token.connect(alice).approve(exchange.address, 10000);
    await token.mint(bob.address, 10000);
    await token.connect(bob).approve(exchange.address, 10000);
    await exchange.connect(alice).seed(4000, { value: 1000 });
  });

  it("sells tokens at the constant-product price, less the fee", async () => {
    await refused(exchange.connect(bob).swapEthForTokens(1997, { value: 1000 }));
    await expect(exchange.connect(bob).swapEthForTokens(1996, { value: 1000 }))
      .to.emit(exchange, "TokensBought")
      .withArgs(bob.address, 1000, 1996);
    expect(await token.balanceOf(bob.address)).to.equal(11996);
  });

  it("buys tokens at that price too", async () => {
    await refused(exchange.connect(bob).swapTokensForEth(4000, 500));
    await expect(await exchange.connect(bob).swapTokensForEth(4000, 499)).to.changeEtherBalance(
      bob,
      499,
    );
    expect(await token.balanceOf(bob.address)).to.equal(6000);
    expect(await exchange.ethReserve()).to.equal(501);
    expect(await exchange.tokenReserve()).to.equal(8000);
  });

  it("adds and removes liquidity at the current ratio", async () => {
    await refused(exchange.connect(bob).addLiquidity(2000));
    await refused(exchange.connect(bob).addLiquidity(1999, { value: 500 }));
    await expect(exchange.connect(bob).addLiquidity(2000, { value: 500 }))
      .to.emit(exchange, "LiquidityAdded")
      .withArgs(bob.address, 500, 2000);
    await refused(exchange.connect(bob).removeLiquidity(501));
    await expect(await exchange.connect(bob).removeLiquidity(500)).to.changeEtherBalance(bob, 500);
    expect(await token.balanceOf(bob.address)).to.equal(10000);
    await refused(exchange.connect(bob).seed(100, { value: 100 }));
  });

  it("is empty after the last share goes, until it is seeded again", async () => {
    await exchange.connect(bob).swapEthForTokens(0, { value: 1000 });
    await expect(exchange.connect(alice).removeLiquidity(1000))
      .to.emit(exchange, "LiquidityRemoved")
      .withArgs(alice.address, 2000, 2004);
    await refused(exchange.connect(bob).swapEthForTokens(0, { value: 100 }));
    await refused(exchange.connect(bob).seed(0, { value: 100 }));
    await refused(exchange.connect(bob).seed(100));
    await exchange.connect(bob).seed(100, { value: 100 });
    expect(await exchange.totalShares()).to.equal(100);
  });
});
