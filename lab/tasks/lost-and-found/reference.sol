// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract LostAndFound {
    enum State { Searching, Reported, Over }

    address public immutable owner;
    uint256 public immutable reward;
    State public state;
    address public finder;
    mapping(address => bool) private rejected;

    modifier onlyOwner() {
        require(msg.sender == owner, "Not the owner");
        _;
    }

    constructor() payable {
        require(msg.value > 0, "No reward");
        owner = msg.sender;
        reward = msg.value;
    }

    function reportFound() external {
        require(state == State.Searching, "Not searching");
        require(msg.sender != owner, "The owner cannot report");
        require(!rejected[msg.sender], "Rejected before");
        state = State.Reported;
        finder = msg.sender;
    }

    function confirm() external onlyOwner {
        require(state == State.Reported, "No report");
        state = State.Over;
        Address.sendValue(payable(finder), reward);
    }

    function reject() external onlyOwner {
        require(state == State.Reported, "No report");
        state = State.Searching;
        rejected[finder] = true;
        delete finder;
    }

    function cancel() external onlyOwner {
        require(state == State.Searching, "Not searching");
        state = State.Over;
        Address.sendValue(payable(owner), reward);
    }
}
