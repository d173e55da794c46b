// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

abstract contract Phased {
    enum Phase { Raising, Funded, Failed, PaidOut }

    Phase private _phase;

    error WrongPhase(Phase actual);

    function _expect(Phase wanted) internal view {
        if (_phase != wanted) revert WrongPhase(_phase);
    }

    function _enter(Phase next) internal {
        _phase = next;
    }
}

/// The state is private to a base contract, which checks and moves it through helpers.
contract Fundraiser is Phased {
    address private _organiser;
    uint256 private _goal;
    uint256 private _closesAt;
    uint256 private _raised;
    mapping(address => uint256) private _given;

    event Donated(address donor, uint256 amount);
    event GoalMet();
    event GaveUp();
    event Collected();
    event Repaid(address donor);

    error NotAllowed();

    constructor(uint256 goal, uint256 duration) {
        if (goal < 50 ether || duration == 0) revert NotAllowed();
        (_organiser, _goal, _closesAt) = (msg.sender, goal, block.timestamp + duration);
    }

    function donate() external payable {
        _expect(Phase.Raising);
        if (block.timestamp >= _closesAt || msg.value == 0) revert NotAllowed();
        _given[msg.sender] += msg.value;
        _raised += msg.value;
        emit Donated(msg.sender, msg.value);
        if (_raised >= _goal) {
            _enter(Phase.Funded);
            emit GoalMet();
        }
    }

    function giveUp() external {
        _expect(Phase.Raising);
        if (block.timestamp < _closesAt) revert NotAllowed();
        _enter(Phase.Failed);
        emit GaveUp();
    }

    function collect() external {
        if (msg.sender != _organiser) revert NotAllowed();
        _expect(Phase.Funded);
        _enter(Phase.PaidOut);
        emit Collected();
        _send(_organiser, address(this).balance);
    }

    function reclaim() external {
        _expect(Phase.Failed);
        uint256 amount = _given[msg.sender];
        if (amount == 0) revert NotAllowed();
        _given[msg.sender] = 0;
        emit Repaid(msg.sender);
        _send(msg.sender, amount);
    }

    function _send(address to, uint256 amount) private {
        (bool sent,) = to.call{value: amount}("");
        if (!sent) revert NotAllowed();
    }
}
