//! Signs with the key of a test account.

use k256::ecdsa::SigningKey;
use revm::primitives::B256;

/// `r`, `s` and `v`, as `ecrecover` takes them.
pub fn sign(key: B256, digest: B256) -> Option<Vec<u8>> {
    let key = SigningKey::from_slice(key.as_slice()).ok()?;
    let (signature, recovery) = key.sign_prehash_recoverable(digest.as_slice()).ok()?;
    Some([&signature.to_bytes()[..], &[27 + recovery.to_byte()]].concat())
}
