// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract LibraryLoans {
    struct Loan {
        uint256 due;
        bool renewed;
    }

    uint256 private constant LOAN_PERIOD = 14 days;
    uint256 private constant MAX_LOANS = 2;

    address public immutable librarian;
    uint256 public immutable dailyFine;
    uint256 public bookCount;
    mapping(uint256 => string) public titleOf;
    mapping(uint256 => address) public borrowerOf;
    mapping(uint256 => Loan) private loans;
    mapping(address => uint256) private loanCount;

    constructor(uint256 dailyFine_) {
        librarian = msg.sender;
        dailyFine = dailyFine_;
    }

    function addBook(string calldata title) external {
        require(msg.sender == librarian, "Not the librarian");
        titleOf[++bookCount] = title;
    }

    function borrow(uint256 bookId) external {
        require(bookId >= 1 && bookId <= bookCount, "No such book");
        require(borrowerOf[bookId] == address(0), "On loan");
        require(loanCount[msg.sender] < MAX_LOANS, "Too many books");
        borrowerOf[bookId] = msg.sender;
        loans[bookId] = Loan(block.timestamp + LOAN_PERIOD, false);
        loanCount[msg.sender] += 1;
    }

    function renew(uint256 bookId) external {
        Loan storage loan = loans[bookId];
        require(msg.sender == borrowerOf[bookId], "Not the borrower");
        require(!loan.renewed, "Already renewed");
        require(block.timestamp <= loan.due, "Overdue");
        loan.renewed = true;
        loan.due += LOAN_PERIOD;
    }

    function returnBook(uint256 bookId) external payable {
        require(msg.sender == borrowerOf[bookId], "Not the borrower");
        uint256 fine = fineOf(bookId);
        require(msg.value >= fine, "Fine not covered");
        delete borrowerOf[bookId];
        loanCount[msg.sender] -= 1;
        if (fine > 0) Address.sendValue(payable(librarian), fine);
        if (msg.value > fine) Address.sendValue(payable(msg.sender), msg.value - fine);
    }

    function fineOf(uint256 bookId) public view returns (uint256) {
        uint256 due = loans[bookId].due;
        if (borrowerOf[bookId] == address(0) || block.timestamp <= due) return 0;
        return daysSince(due) * dailyFine;
    }

    function daysSince(uint256 time) private view returns (uint256) {
        return (block.timestamp - time) / 1 days;
    }
}
