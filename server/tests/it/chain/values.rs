//! Values as people type them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shared::evm::*;

fn read(kind: &str, text: &str) -> Result<String, String> {
    let chain = Chain::default();
    let value = chain.parse(&DynSolType::parse(kind).unwrap(), text).map_err(|error| error.0)?;
    Ok(chain.format(&value))
}

#[test]
fn typed_values_are_understood() {
    let hello = "0x1c8aff950685c2ed4bc3174f3472287b56d9517b9c948127319a09a7a36deac8";
    for (kind, text, expected) in [
        ("uint256", " 1.50 Ether ", "1.5 ether"),
        ("uint256", "2gwei", "2000000000"),
        ("uint256", "1_000", "1000"),
        ("uint256", "2.5e3", "2500"),
        ("uint256", "0xff", "255"),
        ("uint256", "now + 7 days - 1", "1800604799"),
        ("uint8", "max", "255"),
        ("int8", "-128", "-128"),
        ("address", "Alice", "alice"),
        ("address", "0x3c44cdddb6a900fa2b585dd299e03d12fa4293bc", "bob"),
        ("address", "0", "address(0)"),
        ("bool", "TRUE", "true"),
        ("string", " \"é\" ", " \"é\" "),
        ("bytes", "", "0x"),
        ("bytes4", "\"ab\"", "0x61620000"),
        ("bytes32", "keccak256(\"hello\")", hello),
        ("bytes32", "keccak256(abi.encodePacked(\"he\", uint8(108), \"lo\"))", hello),
        ("address[]", "alice, bob", "[alice, bob]"),
        ("uint256[]", "[]", "[]"),
        (
            "(string,uint8[2])[]",
            r#"[("a,]", [1, 2]), [b, [3,4]]]"#,
            r#"[("a,]", [1, 2]), ("b", [3, 4])]"#,
        ),
    ] {
        assert_eq!(read(kind, text).as_deref(), Ok(expected), "{kind} {text}");
    }
}

#[test]
fn mistakes_are_named() {
    let nested =
        format!("keccak256({}", "abi.encode(".repeat(MAX_NESTING)) + &")".repeat(MAX_NESTING + 1);
    for (kind, text, expected) in [
        ("uint256", "1.5", "Add a unit"),
        ("uint256", "1,5 ether", "is not a number"),
        ("uint256", "", "Give a value"),
        ("uint256", "-1", "range of uint256"),
        ("uint256", "1e99", "too large"),
        ("uint8", "256", "range of uint8"),
        ("int8", "128", "range of int8"),
        ("address", "zed", "one of deployer, alice"),
        ("bytes2", "0x123", "pairs of hex digits"),
        ("bytes2", "0x123456", "2 bytes or fewer"),
        ("uint8[2]", "[1]", "must hold 2 values, not 1"),
        ("uint8[]", "[[1]", "do not match"),
        ("bytes32", &nested, "16 deep at most"),
    ] {
        let error = read(kind, text).unwrap_err();
        assert!(error.contains(expected), "{kind} {text}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_formatted_reads_back(bytes: [u8; 32], shift in 0..256_usize, text: String) {
        let number = U256::from_be_bytes(bytes);
        let value = DynSolValue::Tuple(vec![
            (number >> shift).into(),
            I256::from_raw(number).into(),
            Address::from_slice(&bytes[..20]).into(),
            DynSolValue::Bytes(text.clone().into()),
            DynSolValue::Array(vec![text.into()]),
        ]);
        let chain = Chain::default();
        prop_assert_eq!(chain.parse(&value.as_type().unwrap(), &chain.format(&value)), Ok(value));
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_sentence(
        text in r#"([-+,."\\()\[\] é]|0x|[0-9]{1,30}|e|ether|max|keccak256\(|uint8\(|bob){0,8}"#,
    ) {
        for kind in ["uint8", "int256", "address", "bytes32", "(bytes,string[])[]"] {
            if let Err(error) = read(kind, &text) {
                prop_assert!(error.ends_with('.'), "{}", error);
            }
        }
    }
}
