// Five funded accounts, a clock that stands still, and ways to read a state.
const { artifacts, ethers, network } = require("hardhat");

/** When the contract is deployed. */
const START = 1_800_000_000n;
const minutes = 60n;
const hours = 60n * minutes;
const days = 24n * hours;

let now, genesis, accounts, issuer, tokens;
const rpc = (method, ...params) => network.provider.send(method, params);

/** Hardhat would give each block the real time and a random number. */
function onTheClock(signer) {
  const send = signer.sendTransaction.bind(signer);
  signer.sendTransaction = async (transaction) => {
    await rpc("evm_setNextBlockTimestamp", ethers.toQuantity(now));
    await rpc("hardhat_setPrevRandao", ethers.ZeroHash);
    return send(transaction);
  };
  return signer;
}

/** Empties the chain, and returns the accounts. */
async function newChain() {
  if (genesis) await rpc("evm_revert", genesis);
  genesis = await rpc("evm_snapshot");
  now = START;
  accounts = (await ethers.getSigners()).map(onTheClock);
  issuer = accounts.pop();
  return accounts;
}

async function impersonate(address) {
  return onTheClock(await ethers.getImpersonatedSigner(address));
}

async function skip(seconds) {
  now += seconds;
  await rpc("evm_mine", ethers.toQuantity(now));
}

async function deploy(from, name, ...args) {
  const factory = await ethers.getContractFactory(name, from);
  return (await factory.deploy(...args)).waitForDeployment();
}

/** An ERC-20 and an ERC-721, of which each of the first five holders has some. */
async function deployTokens(holders, from = holders[0]) {
  const make = (name) => deploy(from, `contracts/test/TestTokens.sol:${name}`, holders.slice(0, 5));
  tokens = { token: await make("TestToken"), nft: await make("TestNft") };
  return tokens;
}

/** At the addresses that they had when the tests were found, which a hash may depend on. */
const issueTokens = () => deployTokens(accounts, issuer);

async function approveTokens(spender, holders = accounts) {
  for (const holder of holders) {
    await tokens.token.connect(holder).approve(spender, ethers.MaxUint256);
    await tokens.nft.connect(holder).setApprovalForAll(spender, true);
  }
}

/** Lets the contract that `from` deploys next take tokens in its constructor. */
async function approveNext(from) {
  const next = ethers.getCreateAddress({ from: from.address, nonce: (await from.getNonce()) + 2 });
  await approveTokens(next, accounts ?? [from]);
}

/** The result of a call, or nothing if it reverts. */
async function attempt(call) {
  return call.catch((error) => {
    if (error.data === undefined) throw error;
  });
}

/** Whether an event was emitted, and not as the log whose topics and data have the hash `wrong`. */
async function logged(transaction, selector, wrong) {
  const log = (await transaction.wait()).logs.findLast(({ topics }) => topics[0] === selector);
  return log !== undefined && ethers.keccak256(ethers.concat([...log.topics, log.data])) !== wrong;
}

const REENTERER = "contracts/test/Reenterer.sol:Reenterer";

/** The account will make this call when it is next paid or called. */
async function reenter(account, target, value, data) {
  await rpc("hardhat_setCode", account.address, (await artifacts.readArtifact(REENTERER)).deployedBytecode);
  await (await ethers.getContractAt(REENTERER, account.address, issuer)).prepare(target, value, data);
}

/** Says whether the account's call succeeded. */
async function stopReentering(account) {
  const succeeded = await (await ethers.getContractAt(REENTERER, account.address, issuer)).succeeded();
  await rpc("hardhat_setCode", account.address, "0x");
  return succeeded;
}

/** One of the values that are packed into a slot. */
async function stored(contract, slot, offset, size) {
  const word = BigInt(await ethers.provider.getStorage(contract, slot));
  return BigInt.asUintN(Number(8n * size), word >> (8n * offset));
}

/** A key as a mapping hashes it. */
function encode(type, key) {
  if (type === "string" || type === "bytes") return ethers.solidityPacked([type], [key]);
  return ethers.AbiCoder.defaultAbiCoder().encode([type], [key]);
}

/** The slot of a mapping's entry. */
const entry = (slot, key) => BigInt(ethers.solidityPackedKeccak256(["bytes", "uint256"], [key, slot]));

/** The slot of an array's first element. */
const elements = (slot) => entry(slot, "0x");

module.exports = {
  START, minutes, hours, days, newChain, impersonate, skip, deploy, attempt, logged,
  deployTokens, issueTokens, approveTokens, approveNext, reenter, stopReentering,
  stored, encode, entry, elements,
};
