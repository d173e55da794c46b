// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Lent to an account, it makes one call when the account is next paid or called.
contract Reenterer {
    address private target;
    uint256 private value;
    bytes private data;
    bool public succeeded;

    function prepare(address target_, uint256 value_, bytes calldata data_) external {
        (target, value, data, succeeded) = (target_, value_, data_, false);
    }

    receive() external payable {
        callBack();
    }

    /// A token's receiver accepts by returning the selector that it was called by.
    fallback(bytes calldata) external payable returns (bytes memory) {
        callBack();
        return abi.encode(msg.sig);
    }

    function callBack() private {
        // `transfer` and `send` leave too little gas for a call.
        if (gasleft() < 10_000 || target == address(0)) return;
        address callee = target;
        target = address(0);
        (succeeded,) = callee.call{value: value}(data);
    }
}
