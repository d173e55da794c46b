// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract SavingsCircle {
    enum State { Forming, Saving, Completed, Dissolved }

    uint256 public immutable size;
    uint256 public immutable contribution;
    State public state;
    uint256 public currentRound;
    uint256 private memberCount;
    uint256 private paidCount;
    uint256 private roundDeadline;
    /// The round in which a member takes the pot; 0 for anyone else.
    mapping(address => uint256) private turnOf;
    mapping(address => uint256) private lastRoundPaid;

    modifier inState(State expected) {
        require(state == expected, "Wrong state");
        _;
    }

    modifier onlyMember() {
        require(turnOf[msg.sender] != 0, "Not a member");
        _;
    }

    constructor(uint256 size_, uint256 contribution_) {
        size = size_;
        contribution = contribution_;
    }

    function join() external inState(State.Forming) {
        require(turnOf[msg.sender] == 0, "Already a member");
        turnOf[msg.sender] = ++memberCount;
        if (memberCount == size) startRound();
    }

    function contribute() external payable inState(State.Saving) onlyMember {
        require(lastRoundPaid[msg.sender] < currentRound, "Already paid");
        require(msg.value == contribution, "Wrong amount");
        lastRoundPaid[msg.sender] = currentRound;
        paidCount += 1;
    }

    function takePot() external inState(State.Saving) {
        require(turnOf[msg.sender] == currentRound, "Not your turn");
        require(paidCount == size, "Not fully paid");
        if (currentRound == size) state = State.Completed;
        else startRound();
        Address.sendValue(payable(msg.sender), size * contribution);
    }

    function dissolve() external inState(State.Saving) onlyMember {
        require(paidCount < size, "Fully paid");
        require(block.timestamp >= roundDeadline, "Too early");
        state = State.Dissolved;
    }

    function refund() external inState(State.Dissolved) {
        require(lastRoundPaid[msg.sender] == currentRound, "Nothing to refund");
        delete lastRoundPaid[msg.sender];
        Address.sendValue(payable(msg.sender), contribution);
    }

    function isFinished() external view returns (bool) {
        return state == State.Completed || state == State.Dissolved;
    }

    function startRound() private {
        state = State.Saving;
        currentRound += 1;
        paidCount = 0;
        roundDeadline = block.timestamp + 30 days;
    }
}
