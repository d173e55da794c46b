const { expect } = require("chai");
const { ethers } = require("hardhat");

const NOBODY = ethers.constants.AddressZero;
const FINE = 20;

describe("LibraryLoans: borrowing", () => {
  let library, librarian, alice, bob;

  beforeEach(async () => {
    [librarian, alice, bob] = await ethers.getSigners();
    const factory = await ethers.getContractFactory("LibraryLoans");
    library = await factory.deploy(FINE);
    await library.connect(librarian).addBook("Emma");
  });

  it("lends only books that the librarian added", async () => {
    await expect(library.connect(alice).addBook("Kim")).to.be.reverted;
    await expect(library.connect(alice).borrow(0)).to.be.reverted;
    await expect(library.connect(alice).borrow(2)).to.be.reverted;
    await library.connect(alice).borrow(1);
    expect(await library.borrowerOf(1)).to.equal(alice.address);
  });

  it("lends a book again only after its borrower returns it", async () => {
    await library.connect(librarian).addBook("Kim");
    await library.connect(bob).borrow(2);
    await library.connect(alice).borrow(1);
    await expect(library.connect(bob).borrow(1)).to.be.reverted;
    await expect(library.connect(bob).returnBook(1)).to.be.reverted;
    await library.connect(alice).returnBook(1);
    expect(await library.borrowerOf(1)).to.equal(NOBODY);
    await library.connect(bob).borrow(1);
  });

  it("allows a reader two books at a time", async () => {
    await library.connect(librarian).addBook("Kim");
    await library.connect(librarian).addBook("Dracula");
    await library.connect(alice).borrow(1);
    await library.connect(alice).borrow(2);
    await expect(library.connect(alice).borrow(3)).to.be.reverted;
    await library.connect(alice).returnBook(1);
    await library.connect(alice).borrow(3);
  });
});
