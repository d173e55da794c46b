// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract PenaltyPoints {
    enum State { Unlicensed, Valid, Suspended, Revoked }

    struct Licence {
        State state;
        bool tookCourse;
        bool wasSuspended;
    }

    uint256 private constant POINT_LIMIT = 12;
    uint256 private constant COURSE_CREDIT = 3;

    address public immutable authority;
    uint256 public immutable reinstatementFee;
    mapping(address => uint256) public pointsOf;
    mapping(address => uint256) public suspendedUntil;
    mapping(address => Licence) private licences;

    modifier onlyAuthority() {
        require(msg.sender == authority, "Not the authority");
        _;
    }

    constructor(uint256 reinstatementFee_) {
        authority = msg.sender;
        reinstatementFee = reinstatementFee_;
    }

    function issue(address driver) external onlyAuthority {
        require(licences[driver].state == State.Unlicensed, "Already issued");
        licences[driver].state = State.Valid;
    }

    function addPoints(address driver, uint256 points) external onlyAuthority {
        require(canDrive(driver), "No valid licence");
        require(points >= 1 && points <= 6, "From 1 to 6 points");
        pointsOf[driver] += points;
        if (pointsOf[driver] < POINT_LIMIT) return;
        Licence storage licence = licences[driver];
        licence.state = licence.wasSuspended ? State.Revoked : State.Suspended;
        licence.wasSuspended = true;
        suspendedUntil[driver] = block.timestamp + 180 days;
    }

    function reinstate() external payable {
        Licence storage licence = licences[msg.sender];
        require(licence.state == State.Suspended, "Not suspended");
        require(block.timestamp >= suspendedUntil[msg.sender], "Too early");
        require(msg.value == reinstatementFee, "Wrong fee");
        licence.state = State.Valid;
        pointsOf[msg.sender] = 0;
        Address.sendValue(payable(authority), msg.value);
    }

    function takeCourse() external {
        require(canDrive(msg.sender), "No valid licence");
        require(!licences[msg.sender].tookCourse, "Already taken");
        require(pointsOf[msg.sender] >= COURSE_CREDIT, "Too few points");
        licences[msg.sender].tookCourse = true;
        pointsOf[msg.sender] -= COURSE_CREDIT;
    }

    function canDrive(address driver) public view returns (bool) {
        return licences[driver].state == State.Valid;
    }
}
