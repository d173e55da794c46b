//! Text, compressed with zlib and spelled in the characters that an address can hold.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use super::LinkError;
use crate::wire::Contract;

/// Of a compiled contract once it is unpacked, with the syntax trees of all that it imports.
pub const MAX_COMPILED_BYTES: usize = 32 << 20;

const LEVEL: u8 = 9;
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

pub(super) fn pack(text: &str, limit: usize) -> Result<String, LinkError> {
    if text.len() > limit {
        return Err(LinkError::TooLarge(limit));
    }
    Ok(BASE64.encode(compress_to_vec_zlib(text.as_bytes(), LEVEL)))
}

/// Mail breaks long lines and prose goes on after a link, so neither matters. zlib knows where the
/// content ends, and its checksum whether it is whole.
pub(super) fn unpack(packed: &str, limit: usize) -> Result<String, LinkError> {
    let is_digit = |it: &u8| it.is_ascii_alphanumeric() || b"-_".contains(it);
    let mut digits: Vec<_> =
        packed.bytes().filter(|it| !it.is_ascii_whitespace()).take_while(is_digit).collect();
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    let compressed = BASE64.decode(digits).map_err(|_| LinkError::CutOff)?;
    match decompress_to_vec_zlib_with_limit(&compressed, limit) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| LinkError::CutOff),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(LinkError::TooLarge(limit)),
        Err(_) => Err(LinkError::CutOff),
    }
}

/// What `api/compile` answered, kept so that the contract can be run where there is no compiler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compiled(String);

impl Compiled {
    /// `json` is an [`crate::wire::Analysis`] with artifacts.
    pub fn pack(json: &str) -> Result<Self, LinkError> {
        pack(json, MAX_COMPILED_BYTES).map(Self)
    }

    pub fn json(&self) -> Result<String, LinkError> {
        unpack(&self.0, MAX_COMPILED_BYTES)
    }

    /// Whether it holds the same contracts, with the same bytecode and ABI, as that analysis.
    pub fn agrees_with(&self, json: &str) -> bool {
        #[derive(Deserialize)]
        struct Output {
            contracts: Vec<Contract>,
        }
        let code = |json: &str| {
            let contracts = serde_json::from_str::<Output>(json).ok()?.contracts.into_iter();
            Some(contracts.map(|it| (it.name, it.artifacts)).collect::<Vec<_>>())
        };
        self.json().ok().and_then(|own| code(&own)).is_some_and(|own| Some(own) == code(json))
    }
}
