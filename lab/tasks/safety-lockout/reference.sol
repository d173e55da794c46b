// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract SafetyLockout {
    address public immutable supervisor;
    bool public isRunning;
    uint256 public lockCount;
    mapping(address => bool) public isAuthorised;
    mapping(address => bool) private hasLock;
    mapping(address => uint256) private lockedAt;

    modifier onlySupervisor() {
        require(msg.sender == supervisor, "Not the supervisor");
        _;
    }

    constructor() {
        supervisor = msg.sender;
    }

    function authorise(address worker) external onlySupervisor {
        isAuthorised[worker] = true;
    }

    function start() external onlySupervisor {
        require(!isRunning, "Already running");
        require(lockCount == 0, "Locked out");
        isRunning = true;
    }

    function stop() external {
        require(isRunning, "Already stopped");
        isRunning = false;
    }

    function applyLock() external {
        require(!isRunning, "Running");
        require(isAuthorised[msg.sender], "Not authorised");
        require(!hasLock[msg.sender], "One lock each");
        hasLock[msg.sender] = true;
        lockedAt[msg.sender] = block.timestamp;
        lockCount += 1;
    }

    function removeLock() external {
        takeOff(msg.sender);
    }

    function cutLock(address worker) external onlySupervisor {
        require(block.timestamp >= lockedAt[worker] + 12 hours, "Too early");
        isAuthorised[worker] = false;
        takeOff(worker);
    }

    function takeOff(address worker) private {
        require(hasLock[worker], "No lock");
        hasLock[worker] = false;
        lockCount -= 1;
    }
}
