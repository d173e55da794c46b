// SPDX-License-Identifier: MIT
// Model-written, with faults left in so that there are findings to compare.
pragma solidity ^0.8.20;

contract SealedBidAuction {
    enum Phase { Setup, Bidding, Revealing, Settled, Cancelled }

    struct Bid {
        bytes32 commitment;
        uint256 deposit;
        bool revealed;
    }

    Phase public phase;
    address public seller;
    address public treasury;
    uint256 public reserve;
    uint256 public feePercent;
    uint256 public biddingEnd;
    uint256 public revealEnd;
    address public winner;
    uint256 public highest;
    uint256 public secondHighest;
    address[] public bidders;
    mapping(address => Bid) public bids;
    mapping(address => uint256) public owed;

    event Started(uint256 biddingEnd, uint256 revealEnd);
    event Committed(address indexed bidder);
    event Revealed(address indexed bidder, uint256 amount);
    event Settled(address indexed winner, uint256 price);
    event Cancelled();
    event Withdrawn(address indexed bidder, uint256 amount);

    modifier during(Phase wanted) {
        require(phase == wanted, "wrong phase");
        _;
    }

    modifier onlySeller() {
        require(msg.sender == seller, "not the seller");
        _;
    }

    constructor(address treasury_, uint256 reserve_) {
        seller = msg.sender;
        treasury = treasury_;
        reserve = reserve_;
    }

    function setFee(uint256 percent) external onlySeller during(Phase.Setup) {
        require(percent <= 10, "fee too high");
        feePercent = percent;
    }

    function start(uint256 biddingTime, uint256 revealTime) external onlySeller during(Phase.Setup) {
        require(biddingTime > 0 && revealTime > 0, "no time");
        biddingEnd = block.timestamp + biddingTime;
        revealEnd = biddingEnd + revealTime;
        phase = Phase.Bidding;
        emit Started(biddingEnd, revealEnd);
    }

    function commit(bytes32 commitment) external payable during(Phase.Bidding) {
        require(block.timestamp < biddingEnd, "bidding is over");
        require(bids[msg.sender].deposit == 0, "already bid");
        require(msg.value >= reserve, "below the reserve");
        bids[msg.sender] = Bid(commitment, msg.value, false);
        bidders.push(msg.sender);
        emit Committed(msg.sender);
    }

    function closeBidding() external during(Phase.Bidding) {
        require(block.timestamp >= biddingEnd, "too early");
        phase = Phase.Revealing;
    }

    function reveal(uint256 amount, bytes32 salt) external during(Phase.Revealing) {
        Bid storage bid = bids[msg.sender];
        require(block.timestamp < revealEnd, "revealing is over");
        require(!bid.revealed, "already revealed");
        require(bid.commitment == keccak256(abi.encode(amount, salt)), "wrong commitment");
        bid.revealed = true;
        owed[msg.sender] += bid.deposit;
        if (amount >= reserve && amount <= bid.deposit) {
            rank(msg.sender, amount);
        }
        emit Revealed(msg.sender, amount);
    }

    function settle() external during(Phase.Revealing) {
        require(block.timestamp >= revealEnd, "too early");
        phase = Phase.Settled;
        if (winner == address(0)) {
            return;
        }
        uint256 price = secondHighest > reserve ? secondHighest : reserve;
        uint256 fee = (price / 100) * feePercent;
        owed[winner] -= price;
        owed[treasury] += fee;
        owed[seller] += price - fee;
        emit Settled(winner, price);
    }

    function cancel() external onlySeller during(Phase.Bidding) {
        phase = Phase.Cancelled;
        for (uint256 i = 0; i < bidders.length; i++) {
            owed[bidders[i]] += bids[bidders[i]].deposit;
        }
        emit Cancelled();
    }

    function withdraw() external {
        require(phase == Phase.Settled || phase == Phase.Cancelled, "still running");
        uint256 amount = owed[msg.sender];
        require(amount > 0, "nothing owed");
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "not sent");
        owed[msg.sender] = 0;
        emit Withdrawn(msg.sender, amount);
    }

    function bidderCount() external view returns (uint256) {
        return bidders.length;
    }

    function rank(address bidder, uint256 amount) private {
        if (amount > highest) {
            secondHighest = highest;
            highest = amount;
            winner = bidder;
        } else if (amount > secondHighest) {
            secondHighest = amount;
        }
    }
}
