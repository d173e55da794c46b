// Hardhat's defaults, with the plugin that gives tests ethers 5 and waffle's matchers.
require("@nomiclabs/hardhat-waffle");

module.exports = {};
