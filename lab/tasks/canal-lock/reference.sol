// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract CanalLock {
    enum State { Low, LowerGateOpen, Filling, High, UpperGateOpen, Draining }

    uint256 private constant LEVELLING_TIME = 10 minutes;

    address public immutable keeper;
    State public state;
    uint256 private levelAt;

    modifier onlyKeeper() {
        require(msg.sender == keeper, "Not the keeper");
        _;
    }

    modifier inState(State expected) {
        require(state == expected, "Wrong state");
        _;
    }

    constructor() {
        keeper = msg.sender;
    }

    function openLowerGate() external onlyKeeper inState(State.Low) {
        state = State.LowerGateOpen;
    }

    function openUpperGate() external onlyKeeper inState(State.High) {
        state = State.UpperGateOpen;
    }

    function closeGate() external onlyKeeper {
        require(isGateOpen(), "No gate is open");
        state = isHigh() ? State.High : State.Low;
    }

    function fill() external onlyKeeper inState(State.Low) {
        state = State.Filling;
        levelAt = block.timestamp + LEVELLING_TIME;
    }

    function drain() external onlyKeeper inState(State.High) {
        state = State.Draining;
        levelAt = block.timestamp + LEVELLING_TIME;
    }

    function finish() external onlyKeeper {
        require(state == State.Filling || state == State.Draining, "The water is still");
        require(block.timestamp >= levelAt, "Too early");
        state = state == State.Filling ? State.High : State.Low;
    }

    function isHigh() public view returns (bool) {
        return state == State.High || state == State.UpperGateOpen || state == State.Draining;
    }

    function isGateOpen() public view returns (bool) {
        return state == State.LowerGateOpen || state == State.UpperGateOpen;
    }
}
