//! The examples are what a newcomer learns from, so each must be flawless.

use std::collections::BTreeSet;

use shared::check::{Rules, check_text};
use shared::examples::{EXAMPLES, closest, search};
use shared::explore::{check_properties, run_traces};

#[test]
fn every_example_passes_its_checks_properties_and_traces() {
    for example in EXAMPLES {
        let (id, document) = (example.id, check_text(example.machine, Rules::Default));
        assert_eq!(document.diagnostics, [], "{id}");
        let fsm = document.fsm.unwrap();
        assert!(fsm.properties.len() >= 2 && fsm.traces.len() >= 2, "{id} claims too little");
        for (property, verdict) in fsm.properties.iter().zip(check_properties(&fsm)) {
            assert!(verdict.holds(), "{id}: {property:?}: {verdict:?}");
        }
        for (trace, result) in fsm.traces.iter().zip(run_traces(&fsm)) {
            assert!(result.passes, "{id}: {trace:?}: {result:?}");
        }
    }
}

#[test]
fn every_folder_is_listed() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples")).unwrap();
    let folders = entries.map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let folders: BTreeSet<_> =
        folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    assert_eq!(folders, EXAMPLES.iter().map(|example| example.id.to_owned()).collect());
    assert_eq!(folders.len(), EXAMPLES.len());
}

/// Worded apart from the examples' own requirements, with the kind of example that should answer.
const REQUESTS: [(&str, &str); 38] = [
    (
        "escrow",
        "I sell a bike to a stranger. Hold their money until it is delivered; a mediator rules if we quarrel.",
    ),
    ("auction", "People place higher and higher bids on a painting, and the highest bidder wins."),
    ("auction", "Suppliers hand in blind offers as hashes and disclose them later."),
    ("auction", "The asking price drops every minute until the first buyer accepts it."),
    (
        "crowdfunding",
        "Kickstarter clone: contributors fund a campaign and are refunded if it misses its target.",
    ),
    ("crowdsale", "An ICO where investors buy our coin with ETH, with a hard cap."),
    ("voting", "Club members cast ballots in a referendum and the votes are tallied."),
    ("multisig", "A 2-of-3 treasury where signers must confirm each transaction."),
    ("vesting", "Team allocations unlock linearly for a beneficiary after a six month cliff."),
    ("tracking", "Follow each package as the courier carries it to the door."),
    ("nft", "A collection of 10,000 NFTs with paid minting and a base URI."),
    (
        "token",
        "Functions: totalSupply(), balanceOf(address), transferFrom(from, to, value) and approve(spender, value).",
    ),
    ("marketplace", "An online shop where vendors list products and customers purchase them."),
    ("subscription", "Gym members pay monthly and renew before their plan expires."),
    ("loan", "Someone borrows against collateral and the lender keeps it on default."),
    ("timelock", "A vault whose withdrawals are delayed so that they can be cancelled."),
    ("channel", "Pay per second of video with signed micropayment vouchers."),
    ("htlc", "Funds are released for the preimage of a hash, or go back after a timeout."),
    ("staking", "stakeTokens, unstakeTokens and claimRewards, with a 5% APR."),
    ("airdrop", "Eligible wallets prove that they are in a merkle tree to receive a giveaway."),
    ("token", "A coin that the admin can halt in an emergency, with banned wallets."),
    ("bank", "Users put ETH into their account, check their balance and take it out again."),
    ("lottery", "A weekly raffle that draws one entrant for the jackpot."),
    ("splitter", "Distribute a song's royalties among the band by percentage."),
    ("donations", "A tip jar for a nonprofit that lists its donors."),
    ("will", "A dead man's switch that leaves my estate to my daughter."),
    ("betting", "Two friends wager on a football match and a judge decides."),
    ("bounty", "Clients post jobs with a reward, and freelancers submit their work."),
    ("insurance", "Farmers pay a premium and claim a payout when a crop fails."),
    ("rental", "Tenants pay their landlord each month for an apartment."),
    ("exchange", "A DEX with a liquidity pool and swaps."),
    ("voting", "Students elect a president from a list of candidates."),
    ("whitelist", "The admin maintains an allowlist of approved wallets."),
    ("registry", "Claim a unique domain that resolves to your address."),
    ("access", "Admins assign and revoke permissions by role."),
    ("ticketing", "Fans buy seats for a show and their tickets are scanned at the entrance."),
    ("certificates", "A school publishes credentials whose hash anyone can verify."),
    ("tracking", "Trace the provenance of coffee from manufacturer to retailer."),
];

#[test]
fn the_closest_example_is_of_the_kind_that_was_asked_for() {
    let misses = REQUESTS.iter().map(|(kind, request)| (kind, closest(request, 1)[0]));
    let misses = misses.filter(|(kind, best)| best.example.kind != **kind);
    let misses: Vec<_> = misses.map(|(kind, best)| (kind, best.example.id, best.score)).collect();
    assert_eq!(misses, []);
}

#[test]
fn each_example_is_closest_to_its_own_requirement() {
    for example in EXAMPLES {
        assert_eq!(closest(example.requirement, 1)[0].example.id, example.id);
    }
}

#[test]
fn a_requirement_of_a_common_kind_has_a_close_example() {
    let rows = include_str!("../../../cases/requirements.jsonl").lines();
    let kinds = "betting rental crowdfunding auction tracking nft".split(' ');
    for (row, kind) in rows.zip(kinds) {
        let row: serde_json::Value = serde_json::from_str(row).unwrap();
        let best = closest(row["user_requirement"].as_str().unwrap(), 1)[0];
        assert_eq!((best.example.kind, best.is_close()), (kind, true));
    }
}

#[test]
fn nothing_is_close_to_an_unrelated_request() {
    for request in [
        "",
        "Write a smart contract.",
        "拍卖 é ǅ ٣",
        "A traffic light goes from red to green to amber, and the owner can switch it off.",
        "Two players take turns to place marks on a grid until one has three in a row.",
        include_str!("../../../lab/tasks/tennis-score/requirement.txt"),
        include_str!("../../../lab/tasks/turnstile/requirement.txt"),
        "A thermostat stores a temperature and raises an alarm when a sensor reports frost.",
    ] {
        let best = closest(request, 1)[0];
        assert!(
            best.score >= 0.0 && !best.is_close(),
            "{request}: {} {}",
            best.example.id,
            best.score
        );
    }
}

#[test]
fn a_search_follows_typing_and_falls_back_on_what_is_close() {
    let ids = |query| search(query).iter().map(|example| example.id).collect::<Vec<_>>();
    assert_eq!(ids("  DUTCH auc"), ["dutch-auction"]);
    assert_eq!(ids("escrows")[0], "escrow");
    assert_eq!(ids("erc20"), ids("ERC-20"));
    assert_eq!(ids("I would like a merkle airdrop, please")[0], "merkle-airdrop");
    assert_eq!(ids("zeppelins"), [""; 0]);
}
