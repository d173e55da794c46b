// SPDX-License-Identifier: MIT
pragma solidity ^0.6.12;

/// Solidity 0.6, with the state in an integer and a secret that must be revealed.
contract Riddle {
    uint8 constant STEP_DRAFT = 10;
    uint8 constant STEP_POSED = 20;
    uint8 constant STEP_SOLVED = 30;
    uint8 constant STEP_LAPSED = 40;

    address payable author;
    uint8 step = STEP_DRAFT;
    bytes32 answerHash;
    uint256 lapsesAt;

    event Asked();
    event Answered(address solver);
    event Closed();

    constructor() public {
        author = msg.sender;
    }

    function pose(bytes32 digest) external payable {
        require(msg.sender == author, "not the author");
        require(step == STEP_DRAFT, "already posed");
        require(msg.value == 1337 finney, "the prize is fixed");
        answerHash = digest;
        lapsesAt = now + 2 weeks;
        step = STEP_POSED;
        emit Asked();
    }

    function solve(string calldata answer, uint256 salt) external {
        require(step == STEP_POSED, "not open");
        require(now < lapsesAt, "too late");
        require(keccak256(abi.encodePacked(answer, salt)) == answerHash, "wrong answer");
        step = STEP_SOLVED;
        emit Answered(msg.sender);
        msg.sender.transfer(address(this).balance);
    }

    function close() external {
        require(msg.sender == author, "not the author");
        require(step == STEP_POSED, "not open");
        require(now >= lapsesAt, "too early");
        step = STEP_LAPSED;
        emit Closed();
        author.transfer(address(this).balance);
    }
}
