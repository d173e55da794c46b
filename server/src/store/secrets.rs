//! Random codes, and those that a class keeps from one start of the server to the next.

use rusqlite::Connection;

use super::{Store, StoreError};

/// None that is taken for another when read from a wall.
const ALPHABET: &[u8; 31] = b"abcdefghjkmnpqrstuvwxyz23456789";
/// 99 bits.
const LONG: usize = 20;
/// Three of them make an access code, of 59 bits.
const GROUP: usize = 4;

pub struct Secrets {
    pub access_code: String,
    pub teacher_key: String,
}

impl Store {
    /// They are made on the first call, and again with `renew`.
    pub async fn secrets(&self, renew: bool) -> Result<Secrets, StoreError> {
        self.with(move |connection| {
            let transaction = connection.transaction()?;
            if renew {
                transaction.execute("DELETE FROM secrets", [])?;
            }
            let code = [random_text(GROUP)?, random_text(GROUP)?, random_text(GROUP)?].join("-");
            let access_code = kept(&transaction, "access code", &code)?;
            let teacher_key = kept(&transaction, "teacher key", &unguessable()?)?;
            transaction.commit()?;
            Ok(Secrets { access_code, teacher_key })
        })
        .await
    }
}

fn kept(connection: &Connection, name: &str, fresh: &str) -> rusqlite::Result<String> {
    connection.execute("INSERT OR IGNORE INTO secrets VALUES (?, ?)", [name, fresh])?;
    connection.query_row("SELECT value FROM secrets WHERE name = ?", [name], |row| row.get(0))
}

pub fn unguessable() -> Result<String, StoreError> {
    random_text(LONG)
}

fn random_text(length: usize) -> Result<String, StoreError> {
    let letter = |_| {
        let number = getrandom::u64().map_err(|error| StoreError::Broken(error.to_string()))?;
        Ok(char::from(ALPHABET[(number % ALPHABET.len() as u64) as usize]))
    };
    (0..length).map(letter).collect()
}
