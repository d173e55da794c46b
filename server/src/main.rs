//! The `fsm-scg` program.

#[tokio::main]
async fn main() -> std::process::ExitCode {
    server::cli::run().await
}
