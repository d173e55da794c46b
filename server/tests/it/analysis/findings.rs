//! Slither's findings: none hidden, none counted twice, and the libraries' kept apart.

use shared::wire::{Level, Security};

use super::*;

#[test]
fn both_escrows_have_no_findings() {
    for name in ["escrow", "escrow-missing-guard"] {
        let analysis = compiled(&case(name));
        assert_eq!((analysis.findings(), analysis.vrs()), (Some(&[][..]), Some(0.0)));
    }
}

#[test]
fn no_comment_silences_a_finding() {
    let source = case("silenced");
    for source in [
        source.clone(),
        source.replace("disable-start", "disable-end"),
        source.replace("    function take", "// slither-disable-next-line all\nfunction take"),
    ] {
        let analysis = compiled(&source);
        let [finding] = analysis.findings().unwrap() else { panic!("{analysis:#?}") };
        assert_eq!((&*finding.detector, &*finding.subject), ("reentrancy-eth", "Jar.take()"));
        assert_eq!((finding.impact, finding.confidence), (Level::High, Level::Medium));
        assert_eq!(analysis.vrs(), Some(6.0));
        assert!(!finding.description.contains(".sol"));
    }
}

#[test]
fn overlapping_findings_of_a_detector_merge_and_the_gravest_come_first() {
    let source = "pragma solidity ^0.8.0; contract A { address public a; address public b;
        function both(address x, address y) public { a = x; b = y; }
        function one(address z) public { a = z; }
        function end() public { selfdestruct(payable(msg.sender)); } }";
    let analysis = compiled(source);
    assert_eq!(detectors(&analysis), ["suicidal", "missing-zero-check", "missing-zero-check"]);
    let merged = &analysis.findings().unwrap()[1];
    assert_eq!(&source[merged.span.unwrap().within(source)], "address x, address y");
    assert_eq!(analysis.vrs(), Some((9.0 + 2.0 + 2.0) / 3.0));
    assert_eq!(compiled(source).security, analysis.security);
}

#[test]
fn findings_in_openzeppelin_are_not_the_contracts_own() {
    let analysis = compiled(
        "pragma solidity ^0.8.20; import '@openzeppelin/contracts/utils/math/Math.sol';
         contract A { function f(uint a) public pure returns (uint) { return Math.mulDiv(a, 2, 3); } }",
    );
    let Security::Analysed { findings, library_findings } = &analysis.security else {
        panic!("{:?}", analysis.security)
    };
    assert_eq!((findings.len(), analysis.vrs()), (0, Some(0.0)));
    assert!(library_findings.iter().any(|finding| finding.impact == Level::High));
    for finding in library_findings {
        assert_eq!(finding.span, None);
        assert!(finding.description.contains("(@openzeppelin/contracts/"));
    }
}
