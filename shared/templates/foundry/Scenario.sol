// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// The cheatcodes that are used here. forge-std has them all, and can stand beside this.
interface Vm {
    struct Log {
        bytes32[] topics;
        bytes data;
        address emitter;
    }

    function assertEq(string calldata left, string calldata right, string calldata why) external pure;
    function computeCreateAddress(address deployer, uint256 nonce) external pure returns (address);
    function deal(address account, uint256 balance) external;
    function etch(address account, bytes calldata code) external;
    function expectEmit(address emitter) external;
    function expectEmit(bool topic1, bool topic2, bool topic3, bool data, address emitter) external;
    function expectPartialRevert(bytes4 selector) external;
    function expectRevert() external;
    function expectRevert(bytes calldata reason) external;
    function getBlockNumber() external view returns (uint256);
    function getBlockTimestamp() external view returns (uint256);
    function getNonce(address account) external view returns (uint64);
    function getRecordedLogs() external returns (Log[] memory);
    function load(address account, bytes32 slot) external view returns (bytes32);
    function prank(address sender) external;
    function prank(address sender, address origin) external;
    function recordLogs() external;
    function roll(uint256 number) external;
    function startBroadcast() external;
    function stopBroadcast() external;
    function warp(uint256 time) external;
}

/// Five funded accounts, a clock that stands still, and ways to read a state.
abstract contract Scenario {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));

    // Anvil's first accounts. Their keys are public.
    address constant deployer = 0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266;
    address constant alice = 0x70997970C51812dc3A010C7d01b50e0d17dc79C8;
    address constant bob = 0x3C44CdDdB6a900fa2b585dd299e03d12FA4293BC;
    address constant carol = 0x90F79bf6EB2c4f870365E785982E1f101E93b906;
    address constant dave = 0x15d34AAf54267DB7D7c367839AAf71A00a2C6A65;
    address[] accounts = [deployer, alice, bob, carol, dave];

    /// When the contract is deployed.
    uint256 immutable START = block.timestamp;

    function setUp() public virtual {
        for (uint256 i = 0; i < accounts.length; i++) {
            vm.deal(accounts[i], 1_000_000 ether);
        }
    }

    function skip(uint256 time) internal {
        vm.warp(vm.getBlockTimestamp() + time);
        vm.roll(vm.getBlockNumber() + (time + 11) / 12);
    }

    function attempt(address target, uint256 value, bytes memory data) internal returns (bool succeeded) {
        (succeeded,) = target.call{value: value}(data);
    }

    function send(address target, uint256 value, bytes memory data) internal {
        require(attempt(target, value, data), "the call reverted");
    }

    function fail(string memory why) internal pure {
        revert(why);
    }

    function assertState(string memory actual, string memory expected) internal pure {
        vm.assertEq(actual, expected, "wrong state");
    }

    function assertState(string memory actual, string memory expected, string memory why) internal pure {
        vm.assertEq(actual, expected, why);
    }

    /// Whether an event was recorded, and not as the log whose topics and data have the hash `wrong`.
    function logged(bytes32 selector, bytes32 wrong) internal returns (bool isRight) {
        Vm.Log[] memory logs = vm.getRecordedLogs();
        for (uint256 i = 0; i < logs.length; i++) {
            if (logs[i].topics.length > 0 && logs[i].topics[0] == selector) {
                isRight = keccak256(abi.encodePacked(logs[i].topics, logs[i].data)) != wrong;
            }
        }
    }

    /// One of the words that a getter returns.
    function returned(address target, bytes memory data, uint256 index) internal view returns (uint256 word) {
        (bool succeeded, bytes memory output) = target.staticcall(data);
        require(succeeded && output.length > 32 * index, "the getter reverted");
        assembly ("memory-safe") {
            word := mload(add(output, mul(32, add(index, 1))))
        }
    }

    /// One of the values that are packed into a slot.
    function stored(address target, uint256 slot, uint256 offset, uint256 size) internal view returns (uint256) {
        return (uint256(vm.load(target, bytes32(slot))) >> (8 * offset)) & (type(uint256).max >> (256 - 8 * size));
    }

    /// The slot of a mapping's entry.
    function entry(uint256 slot, bytes memory key) internal pure returns (uint256) {
        return uint256(keccak256(abi.encodePacked(key, slot)));
    }

    /// The slot of an array's first element.
    function elements(uint256 slot) internal pure returns (uint256) {
        return entry(slot, "");
    }
}
