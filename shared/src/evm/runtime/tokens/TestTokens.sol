// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";

/// Each holder starts with a million, and anyone may mint more.
contract TestToken is ERC20("Test Token", "TEST") {
    constructor(address[] memory holders) {
        for (uint256 i = 0; i < holders.length; i++) {
            _mint(holders[i], 1_000_000 ether);
        }
    }

    function mint(address to, uint256 amount) external {
        _mint(to, amount);
    }
}

/// Ids from 1 are dealt to the holders in turn, two each, and anyone may mint more.
contract TestNft is ERC721("Test NFT", "NFT") {
    constructor(address[] memory holders) {
        for (uint256 i = 0; i < 2 * holders.length; i++) {
            _mint(holders[i % holders.length], i + 1);
        }
    }

    function mint(address to, uint256 tokenId) external {
        _mint(to, tokenId);
    }
}
