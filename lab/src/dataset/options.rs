//! What a user chooses about a dataset.

use std::path::PathBuf;

use clap::value_parser;
use server::analysis::MAX_SOURCE_BYTES;
use server::config::ModelFlags;

use super::Set;
use super::label::MAX_SCORE;
use crate::cache::CacheFlag;
use crate::cli::{MAX_JOBS, from_one_to};

#[derive(clap::Args)]
pub struct Options {
    /// Folders, Solidity files, and JSON or JSONL files of rows; `-` reads rows from stdin
    #[arg(value_name = "SOURCE", required_unless_present = "examples")]
    pub sources: Vec<PathBuf>,

    /// Also use the built-in examples, which need no model
    #[arg(long)]
    pub examples: bool,

    /// The folder for the dataset
    #[arg(long, value_name = "DIR", default_value = "fsm-scg-dataset")]
    pub out: PathBuf,

    /// The sets to write [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', ignore_case = true)]
    #[arg(default_values_t = Set::ALL.to_vec(), hide_default_value = true)]
    pub sets: Vec<Set>,

    /// Leave out whatever is close to these tasks of `eval`, as well as to the built-in ones
    #[arg(long, value_name = "TASKS")]
    pub exclude: Vec<PathBuf>,

    /// Only read and deduplicate, and say how many contracts a model would have to label
    #[arg(long, conflicts_with = "review")]
    pub dry_run: bool,

    /// Ask no model: contracts that come without labels serve only A2C
    #[arg(long)]
    pub no_model: bool,

    /// Offer the model only the first N contracts that lack labels
    #[arg(long, value_name = "N", value_parser = from_one_to(u32::MAX.into()))]
    pub limit: Option<usize>,

    /// The longest contract, with its imports, that gets into a set other than A2C.
    /// The default is about what `train` takes by default
    #[arg(long, value_name = "N", default_value_t = 7000)]
    #[arg(value_parser = from_one_to(MAX_SOURCE_BYTES as u64))]
    pub max_bytes: usize,

    /// The least that the model must give its labels on each of three scores; 0 asks for none
    #[arg(long, value_name = "N", default_value_t = 9)]
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(MAX_SCORE)))]
    pub min_score: u8,

    /// The fewest states of a machine. The paper's authors take 3, which teaches inventing states
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub min_states: usize,

    /// Also teach code that does not compile as Solidity 0.8, although the prompts ask for that
    #[arg(long)]
    pub keep_old_solidity: bool,

    /// Show each labelled contract that has no decision yet, to accept or reject
    #[arg(long)]
    pub review: bool,

    /// Keep only the labelled contracts that a person has accepted
    #[arg(long)]
    pub only_accepted: bool,

    /// The share of the groups that go into the test split
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = share)]
    pub test_share: f64,

    /// For the split and the model
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..1 << 30))]
    pub seed: u32,

    /// Contracts under way at once [default: 4, or 1 for a model that runs here]
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_JOBS))]
    pub jobs: Option<usize>,

    #[command(flatten)]
    pub cache: CacheFlag,

    #[command(flatten)]
    pub models: ModelFlags,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..1.0).contains(share));
    share.ok_or("write a fraction from 0 to below 1, such as 0.1")
}

impl Options {
    pub fn wants(&self, sets: &[Set]) -> bool {
        sets.iter().any(|set| self.sets.contains(set))
    }
}
