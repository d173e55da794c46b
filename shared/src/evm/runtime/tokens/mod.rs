//! The test ERC-20 and ERC-721 that every chain starts with.

use std::sync::LazyLock;

use alloy_dyn_abi::DynSolValue;
use alloy_primitives::{Address, U256, address};
use engine::{Transaction, World};

use super::{ACCOUNTS, Program};
use crate::evm::Target;

/// The first two contracts of an account that does nothing else.
const ISSUER: Address = address!("0x9965507D1a55bcC2695C58ba16FB37d819B0A4dc");
pub const TOKEN: Address = address!("0x0116686E2291dbd5e317F47faDBFb43B599786Ef");
pub const NFT: Address = address!("0x9bAaB117304f7D6517048e371025dB8f89a8DbE5");

static TOKEN_PROGRAM: LazyLock<Program> =
    LazyLock::new(|| load(include_str!("TestToken.abi"), include_str!("TestToken.bin")));
static NFT_PROGRAM: LazyLock<Program> =
    LazyLock::new(|| load(include_str!("TestNft.abi"), include_str!("TestNft.bin")));

fn load(abi: &str, bytecode: &str) -> Program {
    Program::from_parts(abi, bytecode.trim()).expect("a test compares these with solc's output")
}

impl Program {
    /// The program that a call to `target` runs, where this one is the contract.
    pub fn at(&self, target: Target) -> &Self {
        match target {
            Target::Contract => self,
            Target::Token => &TOKEN_PROGRAM,
            Target::Nft => &NFT_PROGRAM,
        }
    }
}

pub(super) fn deploy(world: &mut World) {
    let holders = [DynSolValue::Array(ACCOUNTS.map(DynSolValue::Address).to_vec())];
    for (program, address) in [(&TOKEN_PROGRAM, TOKEN), (&NFT_PROGRAM, NFT)] {
        debug_assert_eq!(world.next_contract(ISSUER), address);
        let data = program.constructor.encode(&holders);
        world.send(&Transaction { to: None, ..Transaction::call(ISSUER, address, data) }, None);
    }
}

/// Every account lets `spender` move all of its tokens.
pub(super) fn approve(world: &mut World, spender: Address) {
    let approvals = [
        (&TOKEN_PROGRAM, TOKEN, "approve", U256::MAX.into()),
        (&NFT_PROGRAM, NFT, "setApprovalForAll", true.into()),
    ];
    for (program, token, name, allowance) in approvals {
        let function = program.function(name).expect("its standard requires it");
        let data = function.encode(&[spender.into(), allowance]);
        for account in ACCOUNTS {
            world.send(&Transaction::call(account, token, data.clone()), None);
        }
    }
}
