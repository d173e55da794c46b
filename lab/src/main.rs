//! The `fsm-scg-lab` program.

#[tokio::main]
async fn main() -> std::process::ExitCode {
    lab::cli::run().await
}
