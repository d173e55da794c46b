// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract ExamResits {
    enum State { NotEnrolled, Sitting, Failed, Passed }

    uint256 private constant MAX_SITTINGS = 3;

    address public immutable examiner;
    uint256 public immutable passMark;
    uint256 public immutable resitFee;
    mapping(address => uint256) public markOf;
    mapping(address => uint256) public attemptsOf;
    mapping(address => State) private stateOf;

    constructor(uint256 passMark_, uint256 resitFee_) {
        examiner = msg.sender;
        passMark = passMark_;
        resitFee = resitFee_;
    }

    function enrol() external {
        require(stateOf[msg.sender] == State.NotEnrolled, "Already enrolled");
        stateOf[msg.sender] = State.Sitting;
    }

    function recordMark(address student, uint256 mark) external {
        require(msg.sender == examiner, "Not the examiner");
        require(stateOf[student] == State.Sitting, "No sitting to mark");
        require(mark <= 100, "Over 100");
        bool passed = mark >= passMark;
        markOf[student] = passed && attemptsOf[student] > 0 ? passMark : mark;
        attemptsOf[student] += 1;
        stateOf[student] = passed ? State.Passed : State.Failed;
    }

    function bookResit() external payable {
        require(stateOf[msg.sender] == State.Failed, "Has not failed");
        require(attemptsOf[msg.sender] < MAX_SITTINGS, "No sittings left");
        require(msg.value == resitFee, "Wrong fee");
        stateOf[msg.sender] = State.Sitting;
        Address.sendValue(payable(examiner), msg.value);
    }

    function hasPassed(address student) external view returns (bool) {
        return stateOf[student] == State.Passed;
    }
}
