// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";

contract RoomBooking {
    enum State { Unknown, Booked, Cancelled, Settled }

    struct Booking {
        State state;
        address guest;
        uint256 start;
        uint256 end;
        uint256 price;
    }

    address public immutable manager;
    uint256 public immutable hourlyRate;
    uint256 public bookingCount;
    mapping(uint256 => Booking) private bookings;

    constructor(uint256 hourlyRate_) {
        manager = msg.sender;
        hourlyRate = hourlyRate_;
    }

    function book(uint256 start, uint256 numHours) external payable {
        require(start > block.timestamp, "Not in the future");
        require(numHours >= 1 && numHours <= 8, "From 1 to 8 hours");
        require(msg.value == numHours * hourlyRate, "Wrong payment");
        require(isFree(start, numHours), "Slot taken");
        uint256 end = start + numHours * 1 hours;
        bookings[++bookingCount] = Booking(State.Booked, msg.sender, start, end, msg.value);
    }

    function cancel(uint256 bookingId) external {
        Booking storage booking = bookings[bookingId];
        require(booking.state == State.Booked, "Not booked");
        require(msg.sender == booking.guest, "Not the guest");
        require(block.timestamp < booking.start, "Already started");
        booking.state = State.Cancelled;
        uint256 charge = booking.start - block.timestamp > 24 hours ? 0 : booking.price / 2;
        Address.sendValue(payable(msg.sender), booking.price - charge);
        if (charge > 0) Address.sendValue(payable(manager), charge);
    }

    function settle(uint256 bookingId) external {
        Booking storage booking = bookings[bookingId];
        require(booking.state == State.Booked, "Not booked");
        require(msg.sender == manager, "Not the manager");
        require(block.timestamp >= booking.end, "Not ended");
        booking.state = State.Settled;
        Address.sendValue(payable(manager), booking.price);
    }

    function isFree(uint256 start, uint256 numHours) public view returns (bool) {
        uint256 end = start + numHours * 1 hours;
        for (uint256 id = 1; id <= bookingCount; id++) {
            Booking storage other = bookings[id];
            if (other.state != State.Cancelled && start < other.end && other.start < end) {
                return false;
            }
        }
        return true;
    }
}
