// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// An enum for each address. The machine has only the paper's keys, and other names than the code.
contract Club {
    enum Membership { None, Pending, Member, Suspended }

    address private chair = msg.sender;
    mapping(address => Membership) private membership;

    event Applied(address who);
    event Admitted(address who);
    event Barred(address who);
    event Resigned(address who);

    function applyToJoin() external {
        require(membership[msg.sender] == Membership.None, "already known");
        membership[msg.sender] = Membership.Pending;
        emit Applied(msg.sender);
    }

    function admit(address who) external {
        require(msg.sender == chair, "not the chair");
        require(membership[who] == Membership.Pending, "has not applied");
        membership[who] = Membership.Member;
        emit Admitted(who);
    }

    function suspend(address who) external {
        require(msg.sender == chair, "not the chair");
        require(membership[who] == Membership.Member, "not a member");
        membership[who] = Membership.Suspended;
        emit Barred(who);
    }

    function resign() external {
        require(membership[msg.sender] == Membership.Member, "not a member");
        delete membership[msg.sender];
        emit Resigned(msg.sender);
    }
}
