// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract WarrantyClaims {
    enum State { Unregistered, InUse, Claimed, Voided }

    struct Kettle {
        State state;
        address buyer;
    }

    uint256 private constant MAX_REPAIRS = 2;

    address public immutable maker;
    uint256 public immutable warrantyLength;
    mapping(uint256 => uint256) public repairsOf;
    mapping(uint256 => uint256) public expiryOf;
    mapping(uint256 => Kettle) private kettles;

    modifier onlyMaker() {
        require(msg.sender == maker, "Not the maker");
        _;
    }

    modifier whileClaimed(uint256 serial) {
        require(hasOpenClaim(serial), "No open claim");
        _;
    }

    constructor(uint256 warrantyLength_) {
        maker = msg.sender;
        warrantyLength = warrantyLength_;
    }

    function register(uint256 serial, address buyer) external onlyMaker {
        add(serial, buyer, block.timestamp + warrantyLength);
    }

    function openClaim(uint256 serial) external {
        require(msg.sender == kettles[serial].buyer, "Not the buyer");
        require(isCovered(serial), "Not covered");
        require(!hasOpenClaim(serial), "A claim is open");
        kettles[serial].state = State.Claimed;
    }

    function reject(uint256 serial) external onlyMaker whileClaimed(serial) {
        kettles[serial].state = State.InUse;
    }

    function repair(uint256 serial) external onlyMaker whileClaimed(serial) {
        require(repairsOf[serial] < MAX_REPAIRS, "No repairs left");
        repairsOf[serial] += 1;
        kettles[serial].state = State.InUse;
    }

    function replace(uint256 serial, uint256 newSerial) external onlyMaker whileClaimed(serial) {
        Kettle storage old = kettles[serial];
        old.state = State.Voided;
        add(newSerial, old.buyer, expiryOf[serial]);
    }

    function hasOpenClaim(uint256 serial) public view returns (bool) {
        return kettles[serial].state == State.Claimed;
    }

    function isCovered(uint256 serial) public view returns (bool) {
        return kettles[serial].state != State.Voided && block.timestamp < expiryOf[serial];
    }

    function add(uint256 serial, address buyer, uint256 expiry) private {
        require(kettles[serial].state == State.Unregistered, "Serial already used");
        kettles[serial] = Kettle(State.InUse, buyer);
        expiryOf[serial] = expiry;
    }
}
