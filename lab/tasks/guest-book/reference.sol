// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract GuestBook {
    uint256 private constant MAX_BYTES = 140;

    address public immutable host;
    uint256 public entryCount;
    mapping(address => string) public messageOf;

    constructor() {
        host = msg.sender;
    }

    function sign(string calldata message) external {
        require(!hasEntry(msg.sender), "Already signed");
        entryCount += 1;
        write(message);
    }

    function edit(string calldata message) external {
        require(hasEntry(msg.sender), "No entry");
        write(message);
    }

    function remove(address guest) external {
        require(msg.sender == host || msg.sender == guest, "Not the host or the guest");
        require(hasEntry(guest), "No entry");
        entryCount -= 1;
        delete messageOf[guest];
    }

    function write(string calldata message) private {
        require(bytes(message).length > 0 && bytes(message).length <= MAX_BYTES, "Bad length");
        messageOf[msg.sender] = message;
    }

    function hasEntry(address guest) private view returns (bool) {
        return bytes(messageOf[guest]).length > 0;
    }
}
