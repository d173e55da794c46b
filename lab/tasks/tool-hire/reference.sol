// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract ToolHire {
    enum State { Unlisted, Available, Hired, HandedBack, Retired }

    struct Tool {
        State state;
        address customer;
        uint256 dailyRate;
        uint256 deposit;
    }

    address public immutable owner;
    uint256 public toolCount;
    mapping(uint256 => Tool) private tools;

    modifier onlyOwner() {
        require(msg.sender == owner, "Not the owner");
        _;
    }

    constructor() {
        owner = msg.sender;
    }

    function addTool(uint256 dailyRate, uint256 deposit) external onlyOwner {
        tools[++toolCount] = Tool(State.Available, address(0), dailyRate, deposit);
    }

    function hire(uint256 toolId, uint256 numDays) external payable {
        Tool storage tool = tools[toolId];
        uint256 rent = numDays * tool.dailyRate;
        require(tool.state == State.Available, "Not available");
        require(numDays >= 1 && numDays <= 30, "From 1 to 30 days");
        require(msg.value == rent + tool.deposit, "Wrong payment");
        tool.state = State.Hired;
        tool.customer = msg.sender;
        Address.sendValue(payable(owner), rent);
    }

    function handBack(uint256 toolId) external {
        Tool storage tool = tools[toolId];
        require(tool.state == State.Hired, "Not hired");
        require(msg.sender == tool.customer, "Not the customer");
        tool.state = State.HandedBack;
    }

    function inspect(uint256 toolId, uint256 damage) external onlyOwner {
        Tool storage tool = tools[toolId];
        require(tool.state == State.HandedBack, "Not handed back");
        require(damage <= tool.deposit, "More than the deposit");
        tool.state = State.Available;
        Address.sendValue(payable(tool.customer), tool.deposit - damage);
        Address.sendValue(payable(owner), damage);
    }

    function retire(uint256 toolId) external onlyOwner {
        require(isAvailable(toolId), "Not available");
        tools[toolId].state = State.Retired;
    }

    function isAvailable(uint256 toolId) public view returns (bool) {
        return tools[toolId].state == State.Available;
    }
}
