// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract ExpenseClaims {
    enum State { Unknown, WithManager, WithDirector, Approved, Rejected, Paid }

    struct Claim {
        State state;
        address claimant;
        uint256 amount;
    }

    address public immutable manager;
    address public immutable director;
    uint256 public immutable limit;
    uint256 public claimCount;
    mapping(uint256 => Claim) private claims;

    modifier onlyAwaitedApprover(uint256 claimId) {
        State state = claims[claimId].state;
        require(state == State.WithManager || state == State.WithDirector, "Not pending");
        require(msg.sender == (state == State.WithManager ? manager : director), "Not your turn");
        _;
    }

    constructor(address manager_, address director_, uint256 limit_) {
        require(manager_ != address(0) && director_ != address(0), "Missing approver");
        manager = manager_;
        director = director_;
        limit = limit_;
    }

    function fund() external payable {
        require(msg.value > 0, "Nothing sent");
    }

    function submitClaim(uint256 amount) external {
        require(msg.sender != manager && msg.sender != director, "Approvers cannot claim");
        require(amount > 0, "No amount");
        claims[++claimCount] = Claim(State.WithManager, msg.sender, amount);
    }

    function approve(uint256 claimId) external onlyAwaitedApprover(claimId) {
        Claim storage claim = claims[claimId];
        bool needsDirector = claim.state == State.WithManager && claim.amount > limit;
        claim.state = needsDirector ? State.WithDirector : State.Approved;
    }

    function reject(uint256 claimId) external onlyAwaitedApprover(claimId) {
        claims[claimId].state = State.Rejected;
    }

    function collect(uint256 claimId) external {
        Claim storage claim = claims[claimId];
        require(isPayable(claimId), "Not payable");
        require(msg.sender == claim.claimant, "Not the claimant");
        claim.state = State.Paid;
        Address.sendValue(payable(msg.sender), claim.amount);
    }

    function isPayable(uint256 claimId) public view returns (bool) {
        return claims[claimId].state == State.Approved;
    }
}
