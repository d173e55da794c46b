// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract Vault {
    enum Mood { Calm, Cross }
    struct Entry { address who; uint64 count; }
    struct Tree { mapping(uint256 => Tree) children; uint256 leaf; }

    uint256 public constant FEE = 3;
    Mood private mood = Mood.Cross;
    int16 private debt = -7;
    bytes2 private tag = 0xbeef;
    bool private open = true;
    string private short = unicode"é";
    string private long = "a text of more than thirty-one bytes";
    uint8[3] private packed = [1, 2, 3];
    Entry[] private entries;
    mapping(string => mapping(address => uint256)) private scores;
    mapping(uint256 => uint256) private many;
    uint256[] private list;
    Tree private tree;

    function note(string calldata topic, Mood next) external {
        entries.push(Entry(msg.sender, 9));
        scores[topic][msg.sender] = scores["unset"][msg.sender] + 5;
        mood = next;
    }

    function fill(uint256 keys, uint256 elements) external {
        for (uint256 i = 0; i < keys; i++) many[i] = 1;
        for (uint256 i = 0; i < elements; i++) list.push(1);
    }
}
