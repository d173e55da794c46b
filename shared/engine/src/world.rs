//! Accounts and the clock. Copies share what neither has changed.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use revm::Database;
use revm::bytecode::Bytecode;
use revm::primitives::{Address, B256, Bytes, U256, keccak256};
use revm::state::{AccountInfo, EvmState};

#[derive(Clone, Debug, Default)]
pub struct World {
    pub time: u64,
    pub block: u64,
    accounts: Arc<BTreeMap<Address, Arc<Account>>>,
}

#[derive(Clone, Debug, Default)]
struct Account {
    info: AccountInfo,
    /// Never holds a zero, so that equal storage compares equal.
    storage: Arc<BTreeMap<U256, U256>>,
}

impl World {
    pub fn balance(&self, address: Address) -> U256 {
        self.accounts.get(&address).map_or(U256::ZERO, |account| account.info.balance)
    }

    pub fn set_balance(&mut self, address: Address, balance: U256) {
        self.account(address).info.balance = balance;
    }

    /// Where the next contract that `deployer` deploys will be.
    pub fn next_contract(&self, deployer: Address) -> Address {
        deployer.create(self.accounts.get(&deployer).map_or(0, |account| account.info.nonce))
    }

    pub fn code(&self, address: Address) -> Bytes {
        let code = self.accounts.get(&address).and_then(|account| account.info.code.as_ref());
        code.map(Bytecode::original_bytes).unwrap_or_default()
    }

    pub fn set_code(&mut self, address: Address, code: Bytes) {
        self.account(address).info.set_code(Bytecode::new_legacy(code));
    }

    pub fn slot(&self, address: Address, slot: U256) -> U256 {
        let value = self.accounts.get(&address).and_then(|account| account.storage.get(&slot));
        value.copied().unwrap_or_default()
    }

    /// The slots that are not zero, in order.
    pub fn slots(&self, address: Address) -> impl Iterator<Item = (U256, U256)> {
        let storage = self.accounts.get(&address).map(|account| account.storage.iter());
        storage.into_iter().flatten().map(|(slot, value)| (*slot, *value))
    }

    /// A hash of an account's balance and storage, by which a search knows where it has been.
    pub fn fingerprint(&self, address: Address) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.balance(address).as_le_bytes().hash(&mut hasher);
        for (slot, value) in self.slots(address) {
            hasher.write(&slot.as_le_bytes());
            hasher.write(&value.as_le_bytes());
        }
        hasher.finish()
    }

    fn account(&mut self, address: Address) -> &mut Account {
        Arc::make_mut(Arc::make_mut(&mut self.accounts).entry(address).or_default())
    }

    /// A `caller` keeps its nonce, so a call that changes nothing leaves the world as it was.
    pub(crate) fn commit(&mut self, changes: EvmState, caller: Option<Address>) {
        for (address, changed) in changes.into_iter().filter(|(_, account)| account.is_touched()) {
            if changed.is_selfdestructed() {
                Arc::make_mut(&mut self.accounts).remove(&address);
                continue;
            }
            let nonce = changed.info.nonce - u64::from(caller == Some(address));
            let known = self.accounts.get(&address).map(|old| (old.info.balance, old.info.nonce));
            let same = known.unwrap_or_default() == (changed.info.balance, nonce);
            if same && changed.changed_storage_slots().next().is_none() {
                continue;
            }
            let account = self.account(address);
            for (slot, value) in changed.changed_storage_slots() {
                let storage = Arc::make_mut(&mut account.storage);
                match value.present_value {
                    U256::ZERO => storage.remove(slot),
                    value => storage.insert(*slot, value),
                };
            }
            if changed.is_created() {
                account.info = changed.info.clone();
            }
            (account.info.balance, account.info.nonce) = (changed.info.balance, nonce);
        }
    }
}

impl Database for World {
    type Error = Infallible;

    fn basic(&mut self, address: Address) -> Result<Option<AccountInfo>, Infallible> {
        Ok(self.accounts.get(&address).map(|account| account.info.clone()))
    }

    fn code_by_hash(&mut self, hash: B256) -> Result<Bytecode, Infallible> {
        let holder = self.accounts.values().find(|account| account.info.code_hash == hash);
        Ok(holder.and_then(|account| account.info.code.clone()).unwrap_or_default())
    }

    fn storage(&mut self, address: Address, slot: U256) -> Result<U256, Infallible> {
        Ok(self.slot(address, slot))
    }

    fn block_hash(&mut self, number: u64) -> Result<B256, Infallible> {
        Ok(keccak256(number.to_be_bytes()))
    }
}
