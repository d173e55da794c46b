// SPDX-License-Identifier: MIT
// Model-written, with faults left in so that there are findings to compare.
pragma solidity ^0.8.20;

contract Marketplace {
    enum Stage { None, Paid, Shipped, Disputed, Completed, Refunded }

    struct Listing {
        address seller;
        string title;
        uint256 price;
        uint256 stock;
        bool active;
    }

    struct Order {
        Stage stage;
        uint256 listing;
        address buyer;
        uint256 quantity;
        uint256 total;
        uint256 deadline;
        bool rated;
    }

    struct Dispute {
        string reason;
        uint256 forBuyer;
        uint256 forSeller;
        mapping(address => bool) voted;
    }

    uint256 public constant SHIPPING_TIME = 7 days;
    uint256 public constant CLAIM_TIME = 14 days;
    uint256 public constant QUORUM = 3;

    address public owner;
    address public treasury;
    bool public paused;
    uint256 public feeBasisPoints;
    uint256 public listingCount;
    uint256 public orderCount;
    mapping(uint256 => Listing) public listings;
    mapping(uint256 => Order) public orders;
    mapping(uint256 => Dispute) private disputes;
    mapping(address => bool) public arbiters;
    mapping(address => uint256) public balances;
    mapping(address => uint256) public stars;
    mapping(address => uint256) public ratings;
    mapping(address => uint256[]) private purchases;

    event Listed(uint256 indexed listing, address indexed seller, string title);
    event Changed(uint256 indexed listing, uint256 price, uint256 stock);
    event Moved(uint256 indexed order, Stage stage);
    event Voted(uint256 indexed order, address indexed arbiter, bool forBuyer);
    event Rated(address indexed seller, uint256 stars);
    event Withdrawn(address indexed account, uint256 amount);

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }

    modifier running() {
        require(!paused, "paused");
        _;
    }

    modifier inStage(uint256 id, Stage stage) {
        require(orders[id].stage == stage, "wrong stage");
        _;
    }

    modifier onlyBuyer(uint256 id) {
        require(msg.sender == orders[id].buyer, "not the buyer");
        _;
    }

    modifier onlySeller(uint256 listing) {
        require(msg.sender == listings[listing].seller, "not the seller");
        _;
    }

    constructor(address treasury_) {
        owner = msg.sender;
        treasury = treasury_;
    }

    function setOwner(address next) external onlyOwner {
        owner = next;
    }

    function setFee(uint256 basisPoints) external onlyOwner {
        require(basisPoints <= 1000, "fee too high");
        feeBasisPoints = basisPoints;
    }

    function setPaused(bool value) external onlyOwner {
        paused = value;
    }

    function setArbiter(address arbiter, bool allowed) external onlyOwner {
        arbiters[arbiter] = allowed;
    }

    function list(string calldata title, uint256 price, uint256 stock) external running returns (uint256 id) {
        require(bytes(title).length > 0 && price > 0, "bad listing");
        id = ++listingCount;
        listings[id] = Listing(msg.sender, title, price, stock, true);
        emit Listed(id, msg.sender, title);
    }

    function change(uint256 id, uint256 price, uint256 stock) external onlySeller(id) {
        require(price > 0, "bad price");
        listings[id].price = price;
        listings[id].stock = stock;
        emit Changed(id, price, stock);
    }

    function delist(uint256 id) external onlySeller(id) {
        listings[id].active = false;
    }

    function buy(uint256 listingId, uint256 quantity) external payable running returns (uint256 id) {
        Listing storage listing = listings[listingId];
        require(listing.active, "not for sale");
        require(quantity > 0 && quantity <= listing.stock, "bad quantity");
        require(msg.value == listing.price * quantity, "wrong payment");
        listing.stock -= quantity;
        id = ++orderCount;
        orders[id] = Order(Stage.None, listingId, msg.sender, quantity, msg.value, block.timestamp + SHIPPING_TIME, false);
        purchases[msg.sender].push(id);
        move(id, Stage.Paid);
    }

    function ship(uint256 id) external inStage(id, Stage.Paid) onlySeller(orders[id].listing) {
        orders[id].deadline = block.timestamp + CLAIM_TIME;
        move(id, Stage.Shipped);
    }

    function cancel(uint256 id) external inStage(id, Stage.Paid) onlyBuyer(id) {
        require(block.timestamp > orders[id].deadline, "the seller still has time");
        listings[orders[id].listing].stock += orders[id].quantity;
        refund(id);
    }

    function confirm(uint256 id) external inStage(id, Stage.Shipped) onlyBuyer(id) {
        complete(id);
    }

    function claim(uint256 id) external inStage(id, Stage.Shipped) onlySeller(orders[id].listing) {
        require(block.timestamp > orders[id].deadline, "the buyer still has time");
        complete(id);
    }

    function dispute(uint256 id, string calldata reason) external inStage(id, Stage.Shipped) onlyBuyer(id) {
        disputes[id].reason = reason;
        move(id, Stage.Disputed);
    }

    function vote(uint256 id, bool forBuyer) external inStage(id, Stage.Disputed) {
        Dispute storage open = disputes[id];
        require(arbiters[msg.sender], "not an arbiter");
        require(!open.voted[msg.sender], "already voted");
        open.voted[msg.sender] = true;
        emit Voted(id, msg.sender, forBuyer);
        if (forBuyer && ++open.forBuyer == QUORUM) {
            refund(id);
        } else if (!forBuyer && ++open.forSeller == QUORUM) {
            complete(id);
        }
    }

    function rate(uint256 id, uint256 given) external inStage(id, Stage.Completed) onlyBuyer(id) {
        require(!orders[id].rated, "already rated");
        require(given >= 1 && given <= 5, "one to five stars");
        address seller = listings[orders[id].listing].seller;
        orders[id].rated = true;
        stars[seller] += given;
        ratings[seller] += 1;
        emit Rated(seller, given);
    }

    function withdraw() external {
        uint256 amount = balances[msg.sender];
        require(amount > 0, "nothing to withdraw");
        balances[msg.sender] = 0;
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "not sent");
        emit Withdrawn(msg.sender, amount);
    }

    function payOut(address[] calldata accounts) external onlyOwner {
        for (uint256 i = 0; i < accounts.length; i++) {
            (bool sent, ) = accounts[i].call{value: balances[accounts[i]]}("");
            if (sent) {
                balances[accounts[i]] = 0;
            }
        }
    }

    function reputation(address seller) external view returns (uint256) {
        return ratings[seller] == 0 ? 0 : (stars[seller] / ratings[seller]) * 100;
    }

    function ordersOf(address buyer) external view returns (uint256[] memory) {
        return purchases[buyer];
    }

    function disputeOf(uint256 id) external view returns (string memory, uint256, uint256) {
        return (disputes[id].reason, disputes[id].forBuyer, disputes[id].forSeller);
    }

    function complete(uint256 id) private {
        Order storage order = orders[id];
        uint256 fee = (order.total * feeBasisPoints) / 10_000;
        balances[treasury] += fee;
        balances[listings[order.listing].seller] += order.total - fee;
        move(id, Stage.Completed);
    }

    function refund(uint256 id) private {
        balances[orders[id].buyer] += orders[id].total;
        move(id, Stage.Refunded);
    }

    function move(uint256 id, Stage stage) private {
        orders[id].stage = stage;
        emit Moved(id, stage);
    }
}
