// SPDX-License-Identifier: MIT
pragma solidity 0.8.20;

// Its names clash with those of the tests, its types need spelling out, and each FAULT is a violation.
contract Token {
    enum Step { Open, Paid, Shut }
    enum Kind { Plain, Gift }
    struct Terms { Kind kind; address payable to; uint16[2] sizes; }
    struct Deal { string note; bool seen; Step step; }

    Deal[] private deals;

    event Opened(string indexed note, Terms terms);
    event Paid(uint256 id);
    event Closed(uint256 id);

    function connect(string calldata note, Terms calldata terms) external {
        deals.push(Deal(note, true, Step.Open));
        emit Opened(note, terms);
    }

    function pay(uint256 id) external payable {
        require(deals[id].step == Step.Open, unicode"déjà \"payé\" 💸");
        deals[id].step = Step.Paid;
        // FAULT emit Paid(id);
    }

    function close(uint256 id) external {
        require(deals[id].step == Step.Paid);
        // FAULT deals[id].step = Step.Shut;
        (bool sent,) = msg.sender.call{value: address(this).balance / 2}("");
        require(sent);
        deals[id].step = Step.Shut;
        emit Closed(id);
    }

    function drop(uint256 id) external {
        // FAULT require(deals[id].step == Step.Open);
        deals[id].step = Step.Shut;
        emit Closed(id);
    }

    function touch(uint256 id) external {
        // FAULT if (id < deals.length) return;
        deals[id].step = Step.Open;
    }
}
