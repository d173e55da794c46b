// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract ParkingMeter {
    address public immutable council;
    uint256 public immutable pricePerMinute;
    uint256 public immutable maxMinutes;
    mapping(string => uint256) private paidUntil;

    constructor(uint256 pricePerMinute_, uint256 maxMinutes_) {
        council = msg.sender;
        pricePerMinute = pricePerMinute_;
        maxMinutes = maxMinutes_;
    }

    function park(string calldata plate, uint256 numMinutes) external payable {
        require(numMinutes > 0, "No minutes");
        require(msg.value == numMinutes * pricePerMinute, "Wrong payment");
        uint256 start = isPaid(plate) ? paidUntil[plate] : block.timestamp;
        uint256 end = start + numMinutes * 1 minutes;
        require(end <= block.timestamp + maxMinutes * 1 minutes, "Over the maximum stay");
        paidUntil[plate] = end;
    }

    function collect() external {
        require(msg.sender == council, "Not the council");
        Address.sendValue(payable(council), address(this).balance);
    }

    function isPaid(string calldata plate) public view returns (bool) {
        return block.timestamp < paidUntil[plate];
    }
}
