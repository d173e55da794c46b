// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract PeerReview {
    enum State { Unknown, Assigning, InReview, Revising, Accepted, Rejected }

    struct Paper {
        State state;
        address author;
        string title;
        uint256 reviewerCount;
        uint256 round;
        uint256 reviews;
        uint256 approvals;
        mapping(address => bool) isReviewer;
        mapping(address => uint256) lastRoundReviewed;
    }

    uint256 private constant PANEL = 3;

    address public immutable editor;
    uint256 public paperCount;
    mapping(uint256 => Paper) private papers;

    constructor() {
        editor = msg.sender;
    }

    function submit(string calldata title) external {
        Paper storage paper = papers[++paperCount];
        paper.state = State.Assigning;
        paper.author = msg.sender;
        paper.title = title;
    }

    function assign(uint256 paperId, address reviewer) external {
        Paper storage paper = papers[paperId];
        require(msg.sender == editor, "Not the editor");
        require(paper.state == State.Assigning, "Needs no reviewer");
        require(reviewer != paper.author, "The author cannot review");
        require(!paper.isReviewer[reviewer], "Already assigned");
        paper.isReviewer[reviewer] = true;
        paper.reviewerCount += 1;
        if (paper.reviewerCount == PANEL) startRound(paper);
    }

    function review(uint256 paperId, bool approve) external {
        Paper storage paper = papers[paperId];
        require(paper.state == State.InReview, "Not in review");
        require(paper.isReviewer[msg.sender], "Not a reviewer");
        require(paper.lastRoundReviewed[msg.sender] < paper.round, "Already reviewed");
        paper.lastRoundReviewed[msg.sender] = paper.round;
        paper.reviews += 1;
        if (approve) paper.approvals += 1;
        if (paper.reviews == PANEL) paper.state = outcome(paper);
    }

    function resubmit(uint256 paperId) external {
        require(needsRevision(paperId), "No revision was asked for");
        require(msg.sender == papers[paperId].author, "Not the author");
        startRound(papers[paperId]);
    }

    function isAccepted(uint256 paperId) external view returns (bool) {
        return papers[paperId].state == State.Accepted;
    }

    function isRejected(uint256 paperId) external view returns (bool) {
        return papers[paperId].state == State.Rejected;
    }

    function needsRevision(uint256 paperId) public view returns (bool) {
        return papers[paperId].state == State.Revising;
    }

    function startRound(Paper storage paper) private {
        paper.state = State.InReview;
        paper.round += 1;
        paper.reviews = 0;
        paper.approvals = 0;
    }

    function outcome(Paper storage paper) private view returns (State) {
        if (paper.approvals >= 2) return State.Accepted;
        return paper.approvals == 1 && paper.round == 1 ? State.Revising : State.Rejected;
    }
}
