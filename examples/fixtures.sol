// SPDX-License-Identifier: MIT
// Contracts that any example's tests can deploy by name.
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";

contract TestToken is ERC20("Test token", "TEST") {
    function mint(address to, uint256 amount) external {
        _mint(to, amount);
    }
}

contract TestNft is ERC721("Test NFT", "NFT") {
    function mint(address to, uint256 id) external {
        _mint(to, id);
    }
}
