// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// The state is private, in the middle of a packed struct, and its members are in capitals.
contract Rental {
    enum Standing { ON_OFFER, OCCUPIED, NOTICE_GIVEN, VACATED, WITHDRAWN }

    struct Lease {
        address tenant;
        uint40 noticeEnds;
        Standing standing;
        uint16 monthsPaid;
    }

    address private immutable landlord;
    uint256 private immutable rent;
    Lease private lease;

    event Signed(address tenant);
    event RentPaid(uint256 months);
    event Noticed();
    event Left();
    event Pulled();

    modifier during(Standing expected) {
        require(lease.standing == expected, "not now");
        _;
    }

    modifier onlyLandlord() {
        require(msg.sender == landlord, "not the landlord");
        _;
    }

    modifier onlyTenant() {
        require(msg.sender == lease.tenant, "not the tenant");
        _;
    }

    constructor(uint256 monthlyRent) {
        require(monthlyRent >= 1 gwei, "rent too low");
        landlord = msg.sender;
        rent = monthlyRent;
    }

    function sign() external payable during(Standing.ON_OFFER) {
        require(msg.value == 3 * rent, "deposit is three months");
        lease.tenant = msg.sender;
        lease.standing = Standing.OCCUPIED;
        emit Signed(msg.sender);
    }

    function payRent(uint16 months) external payable onlyTenant during(Standing.OCCUPIED) {
        require(months > 0 && msg.value == months * rent, "wrong rent");
        lease.monthsPaid += months;
        emit RentPaid(months);
        payable(landlord).transfer(msg.value);
    }

    function giveNotice() external onlyTenant during(Standing.OCCUPIED) {
        require(lease.monthsPaid >= 6, "minimum term");
        lease.noticeEnds = uint40(block.timestamp + 30 days);
        lease.standing = Standing.NOTICE_GIVEN;
        emit Noticed();
    }

    function vacate() external onlyLandlord during(Standing.NOTICE_GIVEN) {
        require(block.timestamp >= lease.noticeEnds, "notice is running");
        lease.standing = Standing.VACATED;
        emit Left();
        payable(lease.tenant).transfer(address(this).balance);
    }

    function withdrawOffer() external onlyLandlord during(Standing.ON_OFFER) {
        lease.standing = Standing.WITHDRAWN;
        emit Pulled();
    }
}
