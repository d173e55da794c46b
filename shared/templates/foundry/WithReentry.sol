// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Reenterer} from "./Reenterer.sol";
import {Scenario} from "./Scenario.sol";

/// Lets an account call back while it is being paid.
abstract contract WithReentry is Scenario {
    function reenter(address account, address target, uint256 value, bytes memory data) internal {
        vm.etch(account, type(Reenterer).runtimeCode);
        Reenterer(payable(account)).prepare(target, value, data);
    }

    /// Says whether the account's call succeeded.
    function stopReentering(address account) internal returns (bool succeeded) {
        succeeded = Reenterer(payable(account)).succeeded();
        vm.etch(account, "");
    }
}
