// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Scenario} from "./Scenario.sol";
import {TestNft, TestToken} from "./TestTokens.sol";

/// An ERC-20 and an ERC-721, of which every account holds some.
abstract contract WithTokens is Scenario {
    address constant ISSUER = 0x9965507D1a55bcC2695C58ba16FB37d819B0A4dc;

    TestToken token;
    TestNft nft;

    /// At the addresses that they had when the tests were found, which a hash may depend on.
    function issueTokens() internal {
        vm.prank(ISSUER);
        token = new TestToken(accounts);
        vm.prank(ISSUER);
        nft = new TestNft(accounts);
    }

    function approveTokens(address spender) internal {
        for (uint256 i = 0; i < accounts.length; i++) {
            vm.prank(accounts[i]);
            token.approve(spender, type(uint256).max);
            vm.prank(accounts[i]);
            nft.setApprovalForAll(spender, true);
        }
    }

    /// For a script, whose sender takes the place of `deployer`.
    function deployTokens() internal {
        accounts[0] = msg.sender;
        (token, nft) = (new TestToken(accounts), new TestNft(accounts));
    }

    /// Lets the contract that a script deploys next take tokens in its constructor.
    function fundDeployment(address sender) internal {
        address next = vm.computeCreateAddress(sender, vm.getNonce(sender) + 2);
        token.approve(next, type(uint256).max);
        nft.setApprovalForAll(next, true);
    }
}
