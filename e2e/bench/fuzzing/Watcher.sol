// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Vm} from "./support/Scenario.sol";

/// What every handler shares: it helps the fuzzer with callers, value and time.
abstract contract Watcher {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    /// Items are picked and watched among this many keys, from zero.
    uint256 constant KEYS = 4;

    address immutable target;
    address[] accounts;
    uint256 creations;
    bool public broken;

    constructor(address target_, address[] memory accounts_) {
        (target, accounts) = (target_, accounts_);
    }

    /// From a second to about four years, with each order of magnitude as likely.
    function wait(uint256 time, uint8 scale) external {
        vm.warp(block.timestamp + 1 + (time % (1 << (scale % 28))));
    }

    function account(uint256 choice) internal view returns (address) {
        return accounts[choice % accounts.length];
    }

    /// A value from the fuzzer's dictionary stays as it is, and a huge one becomes affordable.
    function amount(uint256 number) internal pure returns (uint256) {
        return number <= 1000 ether ? number : (number % 8) * 1 ether + (number >> 3) % 2;
    }

    function succeeds(uint256 caller, uint256 value, bytes memory data) internal returns (bool ok) {
        vm.prank(account(caller));
        (ok,) = target.call{value: value}(data);
    }

    function load(uint256 slot, uint256 offset, uint256 size) internal view returns (uint256) {
        return (uint256(vm.load(target, bytes32(slot))) >> (8 * offset)) & (type(uint256).max >> (256 - 8 * size));
    }
}
