// SPDX-License-Identifier: MIT
// For the machine Open -start-> Running -finish-> Done. Above each contract stands "proved", or
// words of the reason why it is not.
pragma solidity ^0.8.24;

import "@openzeppelin/contracts/utils/ReentrancyGuard.sol";

enum State { Open, Running, Done }

abstract contract Started {
    State internal state;
    modifier from(State wanted) virtual { require(state == wanted); _; }
    function start() public virtual from(State.Open) { state = State.Running; }
    function pay() internal { (bool ok, ) = msg.sender.call(""); require(ok); }
}

abstract contract Job is Started {
    function finish() public virtual from(State.Running) { state = State.Done; after_(); }
    function after_() internal virtual {}
}

// proved
contract Inherited is Job {}
// proved
contract PaysLast is Job { function after_() internal override { pay(); } }
// proved
contract PaysFirstUnderLock is Started, ReentrancyGuard {
    function finish() external nonReentrant from(State.Running) { pay(); state = State.Done; }
}
// proved
contract Helpers is Started {
    uint[] amounts;
    function isRunning() private view returns (bool) { if (state != State.Running) return false; return true; }
    function move(State to) private { state = to; }
    function finish() external {
        if (!isRunning()) revert();
        uint sum;
        for (uint i; i < amounts.length; i++) { if (i > 9) break; sum += amounts[i]; }
        assembly { sum := add(sum, 1) }
        move({to: State.Done});
    }
}
// proved
contract InStruct {
    struct Deal { uint8 size; State state; }
    Deal private deal;
    function start() external { Deal storage d = deal; require(d.state == State.Open); d.state = State.Running; }
    function finish() external { Deal memory d = deal; require(d.state == State.Running); deal = Deal(1, State.Done); }
}

// starts as the diagram
contract StartsLate is Job { constructor(uint a) { if (a == 77) state = State.Done; } }
// `finish` makes only
contract ReturnsEarly is Started { function finish(uint a) external from(State.Running) { if (a == 77) return; state = State.Done; } }
// `finish` makes only
contract ModifierSkips is Started {
    modifier maybe() { if (msg.value != 77) _; }
    function finish() external payable from(State.Running) maybe { state = State.Done; }
}
// `finish` makes only
contract ModifierUndoes is Started {
    modifier undo() { _; state = State.Open; }
    function finish() external from(State.Running) undo { state = State.Done; return; }
}
// `start` makes only
contract ModifierOverridden is Job { modifier from(State) override { _; } }
// `finish` makes only
contract HookOverridden is Job { function after_() internal override { state = State.Open; } }
abstract contract Resetting is Job { function after_() internal virtual override { delete state; } }
abstract contract Passing is Job { function after_() internal virtual override { super.after_(); } }
// `finish` makes only
contract Diamond is Resetting, Passing { function after_() internal override(Resetting, Passing) { super.after_(); } }
// `both` makes only
contract CallsPublic is Job { function both() external { start(); } }
// `finish` makes only
contract Overloaded is Job { function finish(uint) external { state = State.Done; } }
// `receive` makes only
contract Receives is Job { receive() external payable { if (msg.value == 77) state = State.Done; } }
// `fallback` makes only
contract FallsBack is Job { fallback() external { Started.state = State.Open; } }
// `finish` makes only
contract PaysFirst is Started { function finish() external from(State.Running) { pay(); state = State.Done; } }
// `finish` makes only
contract ShowsAnotherState is Started {
    function finish() external from(State.Running) { state = State.Open; pay(); state = State.Done; }
}
// `finish` makes only
contract LockHasAGap is Started {
    bool busy;
    function finish() external from(State.Running) { require(!busy); busy = true; pay(); busy = false; state = State.Done; }
    function free() external { busy = false; }
}
contract Child { constructor() { (bool ok, ) = msg.sender.call(abi.encodeWithSignature("finish()")); require(ok); } }
// `finish` makes only
contract Creates is Started { function finish() external from(State.Running) { new Child(); state = State.Done; } }
// `finish` makes only
contract CallsInAssembly is Started {
    function finish() external from(State.Running) { assembly { pop(call(gas(), caller(), 0, 0, 0, 0, 0)) } state = State.Done; }
}
// `finish` makes only
contract CallsInLoopHead is Started {
    function paid() private returns (bool) { pay(); return true; }
    function finish() external from(State.Running) { while (paid()) { break; } state = State.Done; }
}
// `finish` makes only
contract Catches is Started {
    function finish(Started other) external from(State.Running) { state = State.Done; try other.start() {} catch { state = State.Open; } }
}
// `spin` makes only
contract WritesInLateRound is Job { function spin() external { for (uint i; i < 9; i++) if (i == 7) state = State.Done; } }
// `finish` makes only
contract ReturnsInLateRound is Started {
    function finish() external from(State.Running) { for (uint i; i < 9; i++) if (i == 7) return; state = State.Done; }
}
// `poke` makes only
contract Wraps is Job { function poke(uint8 a) external { unchecked { if (a + 1 < a) state = State.Done; } } }
// `poke` makes only
contract Truncates is Job { function poke(uint a) external { if (a > 255 && uint8(a) == 0) state = State.Done; } }
// `poke` makes only
contract IsNegative is Job { function poke(int a) external { if (a < 0) state = State.Done; } }
// `poke` makes only
contract ShortCircuits is Job { function poke(uint a) external { if (a == 0 || a - 1 == a) state = State.Done; } }
// `poke` makes only
contract WritesInTuple is Job { function poke() external { State old = state; (state, state) = (State.Done, old); } }
// `poke` makes only
contract AssemblySetsLocal is Job { function poke() external { State s = state; assembly { s := 2 } state = s; } }
// `poke` makes only
contract CopiesABlankArray is Job {
    uint[] list;
    function poke() external { uint[2] memory blank; list = blank; if (list.length == 2) state = State.Done; }
}
// writes storage in assembly
contract Stores is Job { function poke() external { assembly { sstore(0, 2) } } }
// ends the call in assembly
contract Stops is Started { function finish() external { assembly { stop() } } }
// delegatecall
contract Delegates is Job { function run(address to) external returns (bool ok) { (ok, ) = to.delegatecall(""); } }
library Linked { function touch() external {} }
// linked library
contract Links is Job { function poke() external { Linked.touch(); } }
// selfdestruct
contract Destructs is Job { function poke() external { selfdestruct(payable(msg.sender)); } }
// sets a storage pointer in assembly
contract Forges is Job {
    struct Slot { uint value; }
    function slotAt(bytes32 slot) private pure returns (Slot storage r) { assembly { r.slot := slot } }
    function poke() external { slotAt(0).value = 2; }
}
// sets a storage pointer in assembly
contract MovesTheLock is Job, ReentrancyGuard { function _reentrancyGuardStorageSlot() internal pure override returns (bytes32) { return 0; } }
// through a pointer
contract Points is Job {
    function reset() private { state = State.Open; }
    function poke() external { function() internal f = reset; f(); }
}
// order of evaluation
contract Races is Started {
    function end() private returns (State) { state = State.Done; return State.Running; }
    function finish() external { require(state == end()); }
}
// recursive
contract Recurses is Job { function poke(uint n) public { if (n > 0) poke(n - 1); } }
