//! The sets of a dataset. R is a requirement, F a machine, C code and A a function's comment.

use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lower")]
pub enum Set {
    R2f2c,
    R2f,
    F2c,
    C2f,
    R2c,
    A2c,
    Guided,
}

impl Set {
    pub const ALL: &[Self] =
        &[Self::R2f2c, Self::R2f, Self::F2c, Self::C2f, Self::R2c, Self::A2c, Self::Guided];
    /// Those that are made from a contract with its requirement and its machine.
    pub const OF_CONTRACTS: &[Self] =
        &[Self::R2f2c, Self::R2f, Self::F2c, Self::C2f, Self::R2c, Self::Guided];
    /// Those that ask for a whole contract.
    pub const WRITING_CODE: &[Self] = &[Self::R2f2c, Self::F2c, Self::R2c];
    /// Those that ask for a machine with only the paper's keys.
    pub const WRITING_MACHINES: &[Self] = &[Self::R2f2c, Self::R2f, Self::C2f];
}

impl fmt::Display for Set {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
