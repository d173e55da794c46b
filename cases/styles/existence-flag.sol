// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// Items under string keys, with a flag for those that exist, beside a pause kept in a bool.
contract BatchTracker {
    enum Stage { Produced, InTransit, Received, Recalled }

    struct Batch {
        address maker;
        address carrier;
        Stage stage;
        bool exists;
    }

    address public regulator = msg.sender;
    bool private halted;
    mapping(string => Batch) private batches;

    event Registered(string code);
    event Dispatched(string code, address carrier);
    event Arrived(string code);
    event Pulled(string code);
    event Stopped();
    event Restarted();

    modifier known(string memory code) {
        require(batches[code].exists, "unknown batch");
        _;
    }

    function register(string calldata code) external {
        require(!halted, "halted");
        require(!batches[code].exists, "code is taken");
        batches[code] = Batch(msg.sender, address(0), Stage.Produced, true);
        emit Registered(code);
    }

    function dispatch(string calldata code, address carrier) external known(code) {
        require(msg.sender == batches[code].maker, "not the maker");
        require(!halted, "halted");
        require(batches[code].stage == Stage.Produced, "already sent");
        batches[code].carrier = carrier;
        batches[code].stage = Stage.InTransit;
        emit Dispatched(code, carrier);
    }

    function deliver(string calldata code) external known(code) {
        require(msg.sender == batches[code].carrier, "not the carrier");
        require(batches[code].stage == Stage.InTransit, "not in transit");
        batches[code].stage = Stage.Received;
        emit Arrived(code);
    }

    function recall(string calldata code) external known(code) {
        require(msg.sender == regulator, "not the regulator");
        require(batches[code].stage == Stage.Received, "not received");
        batches[code].stage = Stage.Recalled;
        emit Pulled(code);
    }

    function halt() external {
        require(msg.sender == regulator, "not the regulator");
        require(!halted, "halted");
        halted = true;
        emit Stopped();
    }

    function restart() external {
        require(msg.sender == regulator, "not the regulator");
        require(halted, "running");
        halted = false;
        emit Restarted();
    }
}
