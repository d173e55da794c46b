//! The machines under `examples/`, built into the page and the command line.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// The name of its folder.
    pub id: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    pub requirement: &'static str,
    /// SmartFSM text.
    pub machine: &'static str,
}

macro_rules! example {
    ($id:literal, $title:literal, $summary:literal) => {
        Example {
            id: $id,
            title: $title,
            summary: $summary,
            requirement: include_str!(concat!("../../examples/", $id, "/requirement.txt"))
                .trim_ascii_end(),
            machine: include_str!(concat!("../../examples/", $id, "/machine.json")),
        }
    };
}

/// A first visit opens on the first.
pub const EXAMPLES: &[Example] = &[
    example!(
        "escrow",
        "Escrow",
        "Holds a payment until the goods arrive, with an arbiter for disputes."
    ),
    example!(
        "english-auction",
        "English auction",
        "Open, rising bids until a deadline; outbid money can be withdrawn."
    ),
    example!(
        "sealed-bid-auction",
        "Sealed-bid auction",
        "Bidders commit to hidden bids, then reveal them."
    ),
    example!(
        "crowdfunding",
        "Crowdfunding",
        "All or nothing: the creator is paid only if the goal is met in time."
    ),
    example!("voting", "Voting", "Registered voters decide one motion, with a quorum."),
    example!("multisig", "Multisig wallet", "Each payment needs approval from several owners."),
    example!(
        "vesting",
        "Vesting",
        "Releases a grant over time after a cliff; the rest can be revoked."
    ),
    example!(
        "parcels",
        "Parcel tracking",
        "One machine for each parcel, from booking to delivery."
    ),
    example!("nft-drop", "NFT drop", "A presale, a public sale, then the artwork is revealed."),
    example!("token", "Token", "A capped token: one state and only self-loops."),
    example!(
        "marketplace",
        "Marketplace",
        "A machine for each order, beside a pause for the whole contract."
    ),
    example!(
        "subscription",
        "Subscription",
        "Paid by the month, with a grace period and a way back in."
    ),
    example!("loan", "Secured loan", "A token loan against ether, repaid in parts or forfeited."),
    example!(
        "timelock",
        "Timelock vault",
        "Withdrawals wait two days, so a guardian can stop a thief."
    ),
];
