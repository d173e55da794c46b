// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract WaitingList {
    address public immutable secretary;
    mapping(address => uint256) public positionOf;
    mapping(address => bool) public isAdmitted;
    address[] private queue;

    constructor() {
        secretary = msg.sender;
    }

    function join() external {
        require(positionOf[msg.sender] == 0, "Already waiting");
        require(!isAdmitted[msg.sender], "Already admitted");
        queue.push(msg.sender);
        positionOf[msg.sender] = queue.length;
    }

    function dropOut() external {
        require(positionOf[msg.sender] != 0, "Not waiting");
        remove(msg.sender);
    }

    function admitNext() external {
        require(msg.sender == secretary, "Not the secretary");
        require(queue.length > 0, "Nobody is waiting");
        isAdmitted[queue[0]] = true;
        remove(queue[0]);
    }

    function waitingCount() external view returns (uint256) {
        return queue.length;
    }

    function remove(address person) private {
        uint256 length = queue.length;
        for (uint256 i = positionOf[person]; i < length; i++) {
            queue[i - 1] = queue[i];
            positionOf[queue[i]] = i;
        }
        queue.pop();
        delete positionOf[person];
    }
}
