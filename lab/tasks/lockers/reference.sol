// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract Lockers {
    address public immutable attendant;
    uint256 public immutable lockerCount;
    uint256 public immutable deposit;
    mapping(uint256 => address) public holderOf;
    mapping(uint256 => uint256) private takenAt;
    mapping(address => bool) private holdsOne;

    constructor(uint256 lockerCount_, uint256 deposit_) {
        attendant = msg.sender;
        lockerCount = lockerCount_;
        deposit = deposit_;
    }

    function take(uint256 lockerId) external payable {
        require(lockerId >= 1 && lockerId <= lockerCount, "No such locker");
        require(holderOf[lockerId] == address(0), "Taken");
        require(!holdsOne[msg.sender], "One locker each");
        require(msg.value == deposit, "Wrong deposit");
        holderOf[lockerId] = msg.sender;
        takenAt[lockerId] = block.timestamp;
        holdsOne[msg.sender] = true;
    }

    function release(uint256 lockerId) external {
        require(msg.sender == holderOf[lockerId], "Not the holder");
        freeAndPayCaller(lockerId);
    }

    function evict(uint256 lockerId) external {
        require(msg.sender == attendant, "Not the attendant");
        require(holderOf[lockerId] != address(0), "Already free");
        require(block.timestamp > takenAt[lockerId] + 24 hours, "Too early");
        freeAndPayCaller(lockerId);
    }

    function freeAndPayCaller(uint256 lockerId) private {
        delete holdsOne[holderOf[lockerId]];
        delete holderOf[lockerId];
        Address.sendValue(payable(msg.sender), deposit);
    }
}
