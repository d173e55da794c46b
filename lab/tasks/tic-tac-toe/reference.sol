// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract TicTacToe {
    address public immutable playerX;
    address public immutable playerO;
    address[9] public ownerOf;
    address public winner;
    uint256 private moves;

    constructor(address playerX_, address playerO_) {
        require(playerX_ != address(0) && playerO_ != address(0), "Missing player");
        require(playerX_ != playerO_, "Same player twice");
        playerX = playerX_;
        playerO = playerO_;
    }

    function play(uint256 cell) external {
        require(!isOver(), "The game is over");
        require(msg.sender == (moves % 2 == 0 ? playerX : playerO), "Not your turn");
        require(cell < 9, "Off the board");
        require(ownerOf[cell] == address(0), "Taken");
        ownerOf[cell] = msg.sender;
        moves += 1;
        uint256 column = cell % 3;
        if (holds(cell - column, 1) || holds(column, 3) || holds(0, 4) || holds(2, 2)) {
            winner = msg.sender;
        }
    }

    function isOver() public view returns (bool) {
        return winner != address(0) || moves == 9;
    }

    /// Whether the caller has the three cells that start at `first` and lie `step` apart.
    function holds(uint256 first, uint256 step) private view returns (bool) {
        return ownerOf[first] == msg.sender
            && ownerOf[first + step] == msg.sender
            && ownerOf[first + 2 * step] == msg.sender;
    }
}
