// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract ChessClock {
    enum State { Ready, Running, Over }

    address public immutable white;
    address public immutable black;
    uint256 public immutable increment;
    State public state;
    address public winner;
    address private toMove;
    uint256 private turnStart;
    mapping(address => uint256) private banked;

    modifier whileRunning() {
        require(state == State.Running, "The game is not on");
        _;
    }

    constructor(address white_, address black_, uint256 startingTime, uint256 increment_) {
        require(white_ != address(0) && black_ != address(0) && white_ != black_, "Bad players");
        white = white_;
        black = black_;
        increment = increment_;
        banked[white_] = startingTime;
        banked[black_] = startingTime;
    }

    function start() external {
        require(state == State.Ready, "Already started");
        require(msg.sender == black, "Not black");
        state = State.Running;
        toMove = white;
        turnStart = block.timestamp;
    }

    function press() external whileRunning {
        require(msg.sender == toMove, "Not your turn");
        uint256 left = timeLeft(msg.sender);
        require(left > 0, "Out of time");
        banked[msg.sender] = left + increment;
        toMove = opponentOf(msg.sender);
        turnStart = block.timestamp;
    }

    function claimWin() external whileRunning {
        require(msg.sender == opponentOf(toMove), "Not the waiting player");
        require(block.timestamp >= turnStart + banked[toMove], "Time remains");
        finish(msg.sender);
    }

    function resign() external whileRunning {
        require(msg.sender == white || msg.sender == black, "Not a player");
        finish(opponentOf(msg.sender));
    }

    function timeLeft(address player) public view returns (uint256) {
        if (state != State.Running || player != toMove) return banked[player];
        uint256 used = block.timestamp - turnStart;
        return used < banked[player] ? banked[player] - used : 0;
    }

    function finish(address winner_) private {
        banked[toMove] = timeLeft(toMove);
        state = State.Over;
        winner = winner_;
    }

    function opponentOf(address player) private view returns (address) {
        return player == white ? black : white;
    }
}
