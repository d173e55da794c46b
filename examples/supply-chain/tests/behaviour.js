const { expect } = require("chai");
const { ethers } = require("hardhat");

const ZERO = ethers.constants.AddressZero;

const refused = (call) => expect(call).to.be.reverted;

describe("SupplyChain", () => {
  let chain, owner, maker, shop, customer;

  beforeEach(async () => {
    [owner, maker, shop, customer] = await ethers.getSigners();
    chain = await ethers.deployContract("SupplyChain");
    await chain.connect(owner).setManufacturer(maker.address, true);
    await chain.connect(maker).createProduct("Kettle");
  });

  it("lets only approved manufacturers create products", async () => {
    await refused(chain.connect(shop).createProduct("Fake"));
    await refused(chain.connect(shop).setManufacturer(shop.address, true));
    await expect(chain.connect(maker).createProduct("Toaster"))
      .to.emit(chain, "ProductCreated")
      .withArgs(1, "Toaster");
    await chain.connect(owner).setManufacturer(maker.address, false);
    await refused(chain.connect(maker).createProduct("Iron"));
  });

  it("takes each step in order, from the right party", async () => {
    await refused(chain.connect(shop).shipProduct(0, shop.address));
    await refused(chain.connect(maker).shipProduct(0, ZERO));
    await expect(chain.connect(maker).shipProduct(0, shop.address))
      .to.emit(chain, "ProductShipped")
      .withArgs(0, shop.address);
    await refused(chain.connect(shop).sellProduct(0, customer.address));
    await refused(chain.connect(maker).receiveProduct(0));
    await chain.connect(shop).receiveProduct(0);
    await refused(chain.connect(maker).sellProduct(0, customer.address));
    await chain.connect(shop).sellProduct(0, customer.address);
    expect((await chain.products(0)).customer).to.equal(customer.address);
    await refused(chain.connect(maker).recallProduct(0));
  });

  it("lets the manufacturer recall a product on its way", async () => {
    await refused(chain.connect(maker).recallProduct(0));
    await chain.connect(maker).shipProduct(0, shop.address);
    await refused(chain.connect(shop).recallProduct(0));
    await expect(chain.connect(maker).recallProduct(0))
      .to.emit(chain, "ProductRecalled")
      .withArgs(0);
    await refused(chain.connect(shop).receiveProduct(0));
  });

  it("stops the sale of recalled stock", async () => {
    await chain.connect(maker).shipProduct(0, shop.address);
    await chain.connect(shop).receiveProduct(0);
    await chain.connect(maker).recallProduct(0);
    await refused(chain.connect(shop).sellProduct(0, customer.address));
  });
});
