//! The Hardhat worker: isolation, the clock and its limits.

use std::time::Duration;

use lab::hardhat::{Build, Hardhat, Limits};
use server::analysis::Analyzer;
use server::tools::Tools;
use shared::score::Tally;
use shared::wire::{AnalysisRequest, FailureKind};

use crate::support::{DOOR, test_file};

const OPENS: &str = r#"it("opens", () => door.open());"#;

async fn start(limits: Limits) -> (Hardhat, Vec<Build>) {
    let tools = Tools::locate().unwrap();
    let request = AnalysisRequest { source: DOOR.into(), artifacts: true };
    let analysis = Analyzer::new(tools.clone()).analyze(request).await.unwrap();
    let builds = Build::all_of(&analysis, analysis.main_contract(None).unwrap());
    (Hardhat::new(&tools, limits, &|_| {}).await.unwrap(), builds)
}

#[tokio::test]
async fn each_file_gets_a_new_chain_at_the_present_time() {
    let (hardhat, builds) = start(Limits::default()).await;
    let untidy = r#"it("leaves a mess", async () => {
        console.log("not a reply");
        leaked = setInterval(() => network.provider.send("evm_mine"), 5);
        await network.provider.send("evm_increaseTime", [1e6]);
        // Long enough for a clock that went back to the worker's start to show.
        await new Promise((done) => setTimeout(done, 2000));
    });"#;
    let fresh = r#"const loaded = Math.floor(Date.now() / 1000);
    it("finds none", async () => {
        await new Promise((done) => setTimeout(done, 100));
        expect(globalThis.leaked).to.equal(undefined);
        const block = await ethers.provider.getBlock("latest");
        expect(block.number).to.equal(1);
        expect(block.timestamp).to.be.within(loaded, Math.ceil(Date.now() / 1000) + 1);
    });
    it("sees the reason of a revert", async () => {
        const [, stranger] = await ethers.getSigners();
        await expect(door.connect(stranger).open()).to.be.revertedWith("not the owner");
    });"#;
    for (tests, total) in [(untidy, 1), (fresh, 2)] {
        let run = hardhat.run(&test_file(tests), &builds).await.unwrap();
        assert_eq!(run.tally, Tally { passed: total, total, failed: 0 }, "{:?}", run.failures);
    }
}

#[tokio::test]
async fn a_slow_test_fails_but_a_limit_of_the_worker_is_a_failure_of_the_tool() {
    let limits = Limits {
        test_time: Duration::from_secs(4),
        group_time: Duration::from_secs(12),
        memory_bytes: 600 << 20,
    };
    let (hardhat, builds) = start(limits).await;
    let run = async |body: &str| {
        let tests = format!(r#"{OPENS} it("goes wrong", () => {{ {body} }});"#);
        hardhat.run(&test_file(&tests), &builds).await
    };
    let grows = "const held = []; for (;;) held.push(Buffer.alloc(1e7, 1));";
    let expect_failure = async |body, message| {
        let failure = run(body).await.unwrap_err();
        assert!(
            failure.kind == FailureKind::Tool && failure.message.contains(message),
            "{failure}"
        );
    };
    expect_failure(grows, "more than 600 MiB").await;
    let (slow, ()) = tokio::join!(
        run("return new Promise(() => {});"),
        expect_failure("for (;;);", "timed out after 12 s"),
    );
    let slow = slow.unwrap();
    assert_eq!((slow.tally, slow.has_timeout()), (Tally { passed: 1, total: 2, failed: 1 }, true));
    assert_eq!(run("process.exit(1);").await.unwrap_err().kind, FailureKind::Tool);
    assert!(run("").await.unwrap().tally.passes());
}
