//! Documents under ids that cannot be guessed.

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior};
use sha2::{Digest, Sha256};
use shared::wire::{CreatedLink, LinkList, LinkSummary, StoreUse};

use super::secrets::unguessable;
use super::{Store, StoreError};

pub const LINKS_A_PAGE: usize = 100;

/// What a chat program or a course page shows of a link.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    pub title: String,
    pub description: String,
}

#[derive(Default)]
pub struct NewLink {
    pub preview: Preview,
    pub author: Option<String>,
    pub document: Vec<u8>,
}

pub enum Deleter {
    Teacher,
    /// With the token that they give.
    Author(String),
}

#[derive(Debug, PartialEq)]
pub enum Deletion {
    Done,
    Missing,
    WrongToken,
}

impl Store {
    pub async fn add_link(&self, link: NewLink) -> Result<CreatedLink, StoreError> {
        let max_bytes = self.max_bytes;
        self.with(move |connection| {
            let NewLink { preview: Preview { title, description }, author, document } = link;
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if used_bytes(&transaction)? + document.len() as u64 > max_bytes {
                return Err(StoreError::Full(max_bytes));
            }
            let (id, delete_token) = (unguessable()?, unguessable()?);
            transaction.execute(
                "INSERT INTO links (id, delete_hash, created, author, title, description, document)
                 VALUES (?, ?, unixepoch(), ?, ?, ?, ?)",
                (&id, hash(&delete_token), author, title, description, document),
            )?;
            transaction.commit()?;
            Ok(CreatedLink { id, delete_token })
        })
        .await
    }

    pub async fn document(&self, id: String) -> Result<Option<Vec<u8>>, StoreError> {
        self.find("SELECT document FROM links WHERE id = ?", id, |row| row.get(0)).await
    }

    pub async fn preview(&self, id: String) -> Result<Option<Preview>, StoreError> {
        let read = |row: &Row| Ok(Preview { title: row.get(0)?, description: row.get(1)? });
        self.find("SELECT title, description FROM links WHERE id = ?", id, read).await
    }

    pub async fn delete_link(&self, id: String, deleter: Deleter) -> Result<Deletion, StoreError> {
        let select = "SELECT delete_hash FROM links WHERE id = ?";
        let expected: Option<[u8; 32]> = self.find(select, id.clone(), |row| row.get(0)).await?;
        match (expected, deleter) {
            (None, _) => Ok(Deletion::Missing),
            (Some(expected), Deleter::Author(token)) if hash(&token) != expected => {
                Ok(Deletion::WrongToken)
            }
            _ => {
                self.with(move |connection| {
                    connection.execute("DELETE FROM links WHERE id = ?", [id])?;
                    Ok(Deletion::Done)
                })
                .await
            }
        }
    }

    pub async fn list_links(&self, before: Option<u64>) -> Result<LinkList, StoreError> {
        self.with(move |connection| {
            let mut select = connection.prepare(
                "SELECT number, id, title, author, created, length(document) FROM links
                 WHERE number < ? ORDER BY number DESC LIMIT ?",
            )?;
            let before = before.and_then(|number| number.try_into().ok()).unwrap_or(i64::MAX);
            let rows = select.query_map((before, LINKS_A_PAGE + 1), |row| {
                let (number, id, title, author, created, bytes) = row.try_into()?;
                Ok((number, LinkSummary { id, title, author, created, bytes }))
            })?;
            let mut rows = rows.collect::<Result<Vec<(u64, _)>, _>>()?;
            let next = (rows.len() > LINKS_A_PAGE).then(|| rows[LINKS_A_PAGE - 1].0);
            rows.truncate(LINKS_A_PAGE);
            Ok(LinkList { links: rows.into_iter().map(|(_, link)| link).collect(), next })
        })
        .await
    }

    pub async fn usage(&self) -> Result<StoreUse, StoreError> {
        let max_bytes = self.max_bytes;
        self.with(move |connection| {
            let links = connection.query_row("SELECT count(*) FROM links", [], |row| row.get(0))?;
            Ok(StoreUse { links, bytes: used_bytes(connection)?, max_bytes })
        })
        .await
    }

    async fn find<T: Send + 'static>(
        &self,
        select: &'static str,
        id: String,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, StoreError> {
        self.with(move |connection| Ok(connection.query_row(select, [id], read).optional()?)).await
    }
}

/// The file never shrinks, but the pages of deleted links are used again.
fn used_bytes(connection: &Connection) -> rusqlite::Result<u64> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, u64>(0));
    Ok((pragma("page_count")? - pragma("freelist_count")?) * pragma("page_size")?)
}

/// A token is long and random, so a quick hash with no salt is enough.
fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}
