//! The count of tokens spent, and its cap.

use rusqlite::Connection;
use shared::wire::{TokenSettings, Tokens};

use super::{Store, StoreError};

/// SQLite's integers are signed. A sum of two of these still fits.
const LARGEST: u64 = i64::MAX as u64 / 2;

impl Store {
    pub async fn tokens(&self) -> Result<Tokens, StoreError> {
        self.with(|connection| read(connection)).await
    }

    pub async fn spend_tokens(&self, count: u64) -> Result<(), StoreError> {
        self.with(move |connection| {
            let add = "UPDATE tokens SET spent = min(spent + ?, ?)";
            connection.execute(add, [count.min(LARGEST), LARGEST])?;
            Ok(())
        })
        .await
    }

    pub async fn set_tokens(&self, settings: TokenSettings) -> Result<Tokens, StoreError> {
        self.with(move |connection| {
            let cap = settings.cap.map(|cap| cap.min(LARGEST));
            let set = "UPDATE tokens SET cap = ?, spent = iif(?, 0, spent)";
            connection.execute(set, (cap, settings.reset))?;
            read(connection)
        })
        .await
    }
}

fn read(connection: &Connection) -> Result<Tokens, StoreError> {
    Ok(connection.query_row("SELECT spent, cap FROM tokens", [], |row| {
        Ok(Tokens { spent: row.get(0)?, cap: row.get(1)? })
    })?)
}
