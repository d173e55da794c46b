// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// No variable holds the state: it is spread over three flags.
contract Purchase {
    address private seller = msg.sender;
    address private buyer;
    bool private paid;
    bool private sent;
    bool private closed;

    event Ordered();
    event Dispatched();
    event Settled();

    function order() external payable {
        require(!paid, "already ordered");
        require(msg.value == 0.25 ether, "wrong price");
        buyer = msg.sender;
        paid = true;
        emit Ordered();
    }

    function ship() external {
        require(msg.sender == seller, "not the seller");
        require(paid && !sent, "nothing to ship");
        sent = true;
        emit Dispatched();
    }

    function accept() external {
        require(msg.sender == buyer, "not the buyer");
        require(sent && !closed, "nothing to accept");
        closed = true;
        emit Settled();
        payable(seller).transfer(address(this).balance);
    }
}
