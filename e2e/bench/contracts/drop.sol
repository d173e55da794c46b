// SPDX-License-Identifier: MIT
// Model-written, with faults left in so that there are findings to compare.
pragma solidity ^0.8.20;

import "@openzeppelin/contracts/access/Ownable.sol";
import "@openzeppelin/contracts/token/ERC721/ERC721.sol";

contract Drop is ERC721, Ownable {
    uint256 public minted;

    constructor() ERC721("Drop", "DROP") Ownable(msg.sender) {}

    function mint() external payable {
        require(msg.value == 0.01 ether && minted < 100, "cannot mint");
        _safeMint(msg.sender, ++minted);
    }

    function withdraw(address to) external onlyOwner {
        (bool sent, ) = to.call{value: address(this).balance}("");
        require(sent, "not sent");
    }
}
