//! Whose request it is.

use std::net::IpAddr;

use sha2::{Digest, Sha256};

/// What places and rates are counted by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Client {
    /// Never shown, as another could use up its places with it.
    Id(String),
    /// All requests from this address that carry no id.
    Unnamed(IpAddr),
}

#[derive(Clone, Debug)]
pub struct Student {
    pub client: Client,
    pub name: Option<String>,
    pub address: IpAddr,
}

impl Student {
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| match &self.client {
            Client::Id(id) => format!("Student {}", hex::encode(&Sha256::digest(id)[..2])),
            Client::Unnamed(_) => "A program".into(),
        })
    }
}
