// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// Items in an array, whose enum's zero is a live state. The machine has only the paper's keys.
contract BountyBoard {
    enum Status { Open, Assigned, Submitted, Paid, Cancelled }

    struct Bounty {
        address poster;
        address hunter;
        Status status;
        uint256 reward;
        string work;
    }

    Bounty[] internal bounties;

    event Claimed(uint256 bountyId);
    event WorkSent(uint256 bountyId);
    event Rejected(uint256 bountyId);
    event Accepted(uint256 bountyId);
    event Dropped(uint256 bountyId);

    function post() external payable returns (uint256) {
        require(msg.value >= 0.01 ether, "reward too small");
        bounties.push(Bounty(msg.sender, address(0), Status.Open, msg.value, ""));
        return bounties.length - 1;
    }

    function claim(uint256 bountyId) external {
        Bounty storage b = bounties[bountyId];
        require(b.status == Status.Open, "taken");
        require(msg.sender != b.poster, "own bounty");
        b.hunter = msg.sender;
        b.status = Status.Assigned;
        emit Claimed(bountyId);
    }

    function submit(uint256 bountyId, string calldata work) external {
        Bounty storage b = bounties[bountyId];
        require(b.status == Status.Assigned, "not assigned");
        require(msg.sender == b.hunter && bytes(work).length > 0, "bad submission");
        b.work = work;
        b.status = Status.Submitted;
        emit WorkSent(bountyId);
    }

    function review(uint256 bountyId, bool accept) external {
        Bounty storage b = bounties[bountyId];
        require(b.status == Status.Submitted, "nothing to review");
        require(msg.sender == b.poster, "not the poster");
        if (accept) {
            b.status = Status.Paid;
            emit Accepted(bountyId);
            payable(b.hunter).transfer(b.reward);
        } else {
            b.status = Status.Assigned;
            emit Rejected(bountyId);
        }
    }

    function cancel(uint256 bountyId) external {
        require(bounties[bountyId].status == Status.Open, "taken");
        require(msg.sender == bounties[bountyId].poster, "not the poster");
        bounties[bountyId].status = Status.Cancelled;
        emit Dropped(bountyId);
        payable(msg.sender).transfer(bounties[bountyId].reward);
    }
}
