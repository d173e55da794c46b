// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";

contract Probe {
    error Refused(address who, uint256 amount);
    event Noted(string text, address indexed who, uint256[] list);

    uint256 public entries;

    function refuse() external view { revert Refused(msg.sender, 2 ether); }
    function divide(uint256 by) external pure returns (uint256) { return 10 / by; }
    function spin() external { while (true) {} entries++; }
    function note(string calldata text, uint256[] calldata list) external { emit Noted(text, msg.sender, list); }
    function clock() external view returns (uint256 time, uint256 height) { return (block.timestamp, block.number); }
    function pull(IERC20 token, uint256 amount) external { token.transferFrom(msg.sender, address(this), amount); }
    function pick(uint256) external pure returns (uint256) { return 1; }
    function pick(bool) external pure returns (uint256) { return 2; }

    function enter() external {
        entries++;
        (bool paid,) = msg.sender.call("");
        require(paid);
    }

    function enterThriftily() external {
        entries++;
        payable(msg.sender).transfer(0);
    }

    receive() external payable {}
}
