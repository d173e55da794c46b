// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract Turnstile {
    address public immutable operator;
    uint256 public immutable fare;
    bool public isLocked = true;
    uint256 public passages;
    address private passenger;

    constructor(uint256 fare_) {
        operator = msg.sender;
        fare = fare_;
    }

    function pay() external payable {
        require(isLocked, "Already unlocked");
        require(msg.value == fare, "Wrong fare");
        isLocked = false;
        passenger = msg.sender;
    }

    function pass() external {
        require(!isLocked, "Locked");
        require(msg.sender == passenger, "Not the payer");
        isLocked = true;
        passages += 1;
    }

    function collect() external {
        require(msg.sender == operator, "Not the operator");
        Address.sendValue(payable(operator), address(this).balance);
    }
}
