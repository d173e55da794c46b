//! What a person chooses about a training. The defaults are the paper's.

use clap::value_parser;
use serde::{Deserialize, Serialize};

use crate::cli::from_one_to;

pub const MAX_EPOCHS: u64 = 100;
pub const MAX_BATCH: u64 = 65_536;
pub const MAX_LORA_RANK: i64 = 1024;

#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
pub struct Settings {
    /// The model to tune: a Hugging Face name, or a folder of safetensors
    #[arg(long)]
    pub model: String,

    /// Train low-rank adapters instead of every weight
    #[arg(long)]
    pub lora: bool,

    /// The adapters' rank
    #[arg(long, value_name = "N", default_value_t = 16, requires = "lora")]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_LORA_RANK))]
    pub lora_rank: u32,

    /// Passes over the examples. The model is kept after each
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = from_one_to(MAX_EPOCHS))]
    pub epochs: usize,

    /// The highest learning rate, which then falls along a cosine
    #[arg(long, value_name = "RATE", default_value = "5e-5", value_parser = rate)]
    pub learning_rate: f64,

    /// Examples in each step, over all processes
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = from_one_to(MAX_BATCH))]
    pub batch: usize,

    /// Longer examples are left out and reported, never cut
    #[arg(long, value_name = "N", default_value_t = 2048)]
    #[arg(value_parser = from_one_to(u32::MAX.into()))]
    pub max_tokens: usize,

    /// Train on at most N examples of each set, drawn at random [default: all]
    #[arg(long, value_name = "N", value_parser = from_one_to(u32::MAX.into()))]
    pub limit: Option<usize>,

    /// Measure the held-out loss on at most N examples of each set
    #[arg(long, value_name = "N", default_value_t = 200)]
    pub test_limit: usize,

    /// Decides the order of the examples, and which are drawn for training
    #[arg(long, default_value_t = 0)]
    pub seed: u32,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| *rate > 0.0 && *rate <= 1.0);
    rate.ok_or("it must be a number above 0 and up to 1, such as 5e-5")
}

#[cfg(test)]
pub fn parsed<T: clap::Args>(flags: &str) -> T {
    let command = T::augment_args(clap::Command::new("test").no_binary_name(true));
    T::from_arg_matches(&command.try_get_matches_from(flags.split_whitespace()).unwrap()).unwrap()
}
