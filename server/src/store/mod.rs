//! What outlasts the server, in one SQLite file: links, the access code and the tokens spent.

mod links;
mod secrets;
mod tokens;

use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail};
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::Mutex;

pub use self::links::{Deleter, Deletion, LINKS_A_PAGE, NewLink, Preview};
pub use self::secrets::Secrets;

pub const FILE_NAME: &str = "fsm-scg.sqlite";
pub const DEFAULT_MAX_MIB: u32 = 1024;
/// The file's `user_version`.
const SCHEMA_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "The link store is full ({} MiB). Save a file instead, or ask the teacher to delete links \
         or to raise --store-mib.", .0 >> 20
    )]
    Full(u64),
    #[error("The server could not use its database: {0}.")]
    Broken(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Broken(error.to_string())
    }
}

/// A change is on disk when its call returns. Clones share one connection.
#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    max_bytes: u64,
}

impl Store {
    pub fn open(folder: &Path, max_bytes: u64) -> anyhow::Result<Self> {
        let path = folder.join(FILE_NAME);
        let connection = connect(folder, &path).with_context(|| {
            format!("cannot use {} (--data-dir names another folder)", path.display())
        })?;
        Ok(Self { connection: Arc::new(Mutex::new(connection)), max_bytes })
    }

    /// The job is finished even if its caller leaves.
    async fn with<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Connection) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let mut connection = self.connection.clone().lock_owned().await;
        let done = tokio::task::spawn_blocking(move || job(&mut connection)).await;
        done.map_err(|error| StoreError::Broken(error.to_string()))?
    }
}

fn connect(folder: &Path, path: &Path) -> anyhow::Result<Connection> {
    std::fs::create_dir_all(folder)?;
    // It holds the teacher's key, so other users of this machine may not read it.
    OpenOptions::new().create(true).append(true).mode(0o600).open(path)?;
    let mut connection = Connection::open(path)?;
    // Without a write-ahead log the one file is the whole backup, and a deleted link is in no other.
    connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match transaction.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => {
            transaction.execute_batch(include_str!("schema.sql"))?;
            transaction.pragma_update(None, "user_version", SCHEMA_VERSION)?;
        }
        SCHEMA_VERSION => {}
        version => bail!("a newer FSM-SCG wrote it (version {version}); upgrade this one"),
    }
    transaction.commit()?;
    Ok(connection)
}
