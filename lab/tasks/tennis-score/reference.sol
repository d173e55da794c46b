// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract TennisScore {
    address public immutable umpire;
    address public immutable first;
    address public immutable second;
    uint256 public immutable gamesToWin;
    address public winner;
    mapping(address => uint256) public pointsOf;
    mapping(address => uint256) public gamesOf;

    constructor(address first_, address second_, uint256 gamesToWin_) {
        require(first_ != address(0) && second_ != address(0) && first_ != second_, "Bad players");
        umpire = msg.sender;
        first = first_;
        second = second_;
        gamesToWin = gamesToWin_;
    }

    function awardPoint(address player) external {
        require(msg.sender == umpire, "Not the umpire");
        require(winner == address(0), "The match is over");
        require(player == first || player == second, "Not a player");
        address opponent = player == first ? second : first;
        uint256 points = ++pointsOf[player];
        if (points < 4 || points < pointsOf[opponent] + 2) return;
        delete pointsOf[player];
        delete pointsOf[opponent];
        if (++gamesOf[player] == gamesToWin) winner = player;
    }

    function isDeuce() external view returns (bool) {
        return pointsOf[first] >= 3 && pointsOf[first] == pointsOf[second];
    }
}
