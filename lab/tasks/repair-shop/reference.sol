// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract RepairShop {
    enum State { Unknown, DroppedOff, Quoted, Accepted, Ready, Closed }

    struct Job {
        State state;
        address customer;
        string description;
        uint256 price;
        uint256 paid;
    }

    address public immutable mechanic;
    uint256 public immutable inspectionFee;
    uint256 public jobCount;
    mapping(uint256 => uint256) public deadlineOf;
    mapping(uint256 => Job) private jobs;

    modifier onlyMechanic() {
        require(msg.sender == mechanic, "Not the mechanic");
        _;
    }

    modifier onlyCustomer(uint256 jobId) {
        require(msg.sender == jobs[jobId].customer, "Not the customer");
        _;
    }

    modifier inState(uint256 jobId, State expected) {
        require(jobs[jobId].state == expected, "Wrong state");
        _;
    }

    constructor(uint256 inspectionFee_) {
        mechanic = msg.sender;
        inspectionFee = inspectionFee_;
    }

    function dropOff(string calldata description) external payable {
        require(msg.value == inspectionFee, "Wrong fee");
        jobs[++jobCount] = Job(State.DroppedOff, msg.sender, description, 0, 0);
        Address.sendValue(payable(mechanic), msg.value);
    }

    function quote(uint256 jobId, uint256 price) external onlyMechanic {
        Job storage job = jobs[jobId];
        require(job.state == State.DroppedOff || job.state == State.Quoted, "Not open to quotes");
        job.state = State.Quoted;
        job.price = price;
    }

    function accept(uint256 jobId)
        external
        payable
        onlyCustomer(jobId)
        inState(jobId, State.Quoted)
    {
        Job storage job = jobs[jobId];
        require(msg.value == job.price, "Wrong price");
        job.state = State.Accepted;
        job.paid = msg.value;
        deadlineOf[jobId] = block.timestamp + 14 days;
    }

    function decline(uint256 jobId) external onlyCustomer(jobId) inState(jobId, State.Quoted) {
        jobs[jobId].state = State.Ready;
    }

    function complete(uint256 jobId) external onlyMechanic inState(jobId, State.Accepted) {
        jobs[jobId].state = State.Ready;
    }

    function pickUp(uint256 jobId) external onlyCustomer(jobId) inState(jobId, State.Ready) {
        close(jobs[jobId], mechanic);
    }

    function abandon(uint256 jobId) external onlyCustomer(jobId) inState(jobId, State.Accepted) {
        require(block.timestamp > deadlineOf[jobId], "Too early");
        close(jobs[jobId], msg.sender);
    }

    function isReady(uint256 jobId) external view returns (bool) {
        return jobs[jobId].state == State.Ready;
    }

    function close(Job storage job, address payee) private {
        job.state = State.Closed;
        if (job.paid > 0) Address.sendValue(payable(payee), job.paid);
    }
}
