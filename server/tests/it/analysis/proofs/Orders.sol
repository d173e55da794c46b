// SPDX-License-Identifier: MIT
// For items that `create` makes, with the machine Open -start-> Running -finish-> Done. Above each
// contract stands "proved", or words of the reason why it is not.
pragma solidity ^0.8.24;

abstract contract Book {
    enum State { None, Open, Running, Done }
    struct Order { address owner; State state; }
    mapping(uint => Order) internal orders;
    uint internal count;
    function get(uint id) internal view returns (Order storage) { return orders[id]; }
    function create() public virtual { orders[count++] = Order(msg.sender, State.Open); }
    function start(uint id) external { Order storage o = get(id); require(o.state == State.Open); o.state = State.Running; }
}

abstract contract Shop is Book {
    function finish(uint id) public { require(orders[id].state == State.Running); orders[id].state = State.Done; }
}

// proved
contract Counted is Shop {}
// proved
contract CountedFromOne is Shop { function create() public override { orders[++count].state = State.Open; } }
// proved
contract InArray {
    enum State { Open, Running, Done }
    struct Order { string note; State state; }
    Order[] orders;
    function create(string calldata note) external { orders.push(Order({state: State.Open, note: note})); }
    function start(uint id) external { require(orders[id].state == State.Open); orders[id].state = State.Running; }
    function finish(uint id) external { require(orders[id].state == State.Running); orders[id].state = State.Done; }
}

abstract contract ZeroIsOpen {
    enum State { Open, Running, Done }
    struct Order { address owner; State state; }
    mapping(uint => Order) orders;
    uint count;
    function create() external { orders[count++] = Order(msg.sender, State.Open); }
    function move(uint id, State from, State to) internal { require(orders[id].state == from); orders[id].state = to; }
    function finish(uint id) external { move(id, State.Running, State.Done); }
}

// proved
contract ChecksTheCount is ZeroIsOpen { function start(uint id) external { require(id < count); move(id, State.Open, State.Running); } }
// `start` makes only
contract StartsWhatIsAbsent is ZeroIsOpen { function start(uint id) external { move(id, State.Open, State.Running); } }
// `create` makes only
contract CountsBack is Shop { function rewind() external { count = 0; } }
// `create` makes only
contract CountsLate is Shop {
    function create() public override { orders[count].state = State.Open; (bool ok, ) = msg.sender.call(""); require(ok); count++; }
}
// starts as the diagram
contract StartsWithAnItem is Shop { constructor() { orders[77].state = State.Done; } }
// `finish` makes only
contract MovesANeighbour is Book {
    function finish(uint id) external { require(orders[id].state == State.Running); orders[id].state = orders[id + 1].state = State.Done; }
}
// `finish` makes only
contract ChecksAnother is Book {
    function finish(uint id, uint other) external { require(orders[other].state == State.Running); orders[id].state = State.Done; }
}
// `finish` makes only
contract Repoints is Book {
    function finish(uint id) external {
        Order storage o = orders[id];
        require(o.state == State.Running);
        if (id == 77) o = orders[0];
        o.state = State.Done;
    }
}
// `finish` makes only
contract WritesTheCopy is Book {
    function finish(uint id) external view { Order memory o = orders[id]; require(o.state == State.Running); o.state = State.Done; }
}
// `finish` makes only
contract AltersTheCopy is Book {
    function finish(uint id) external {
        Order memory o = Order(msg.sender, State.Done);
        Order memory same = o;
        require(orders[id].state == State.Running);
        same.state = State.Open;
        orders[id] = o;
    }
}
// `drop` makes only
contract Deletes is Shop { function drop(uint id) external { delete orders[id]; } }
// `copy` makes only
contract Copies is Shop { function copy(uint a, uint b) external { orders[a] = orders[b]; } }
library Resets { function reset(Book.Order storage o) internal { o.state = Book.State.Open; } }
// `poke` makes only
contract UsesALibrary is Shop { using Resets for Order; function poke(uint id) external { orders[id].reset(); } }
// `drop` makes only
contract Pops is InArray { function drop() external { orders.pop(); } }
// storage pointer whose target is not known
contract PointsAnywhere is Shop {
    Order spare;
    function poke(bool b) external { Order storage o = spare; if (b) o = orders[0]; o.state = State.Done; }
}
// `poke` makes only
contract NeverSetsThePointer is Shop {
    function poke(bool b) external { Order storage o; if (b) o = orders[0]; else o = o; o.owner = msg.sender; }
}
