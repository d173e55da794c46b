//! The OpenZeppelin interfaces and libraries that a machine's snippets and types mention.

use std::collections::HashSet;

use super::bases::last_segment;
use crate::print::text::identifier::among;

pub struct Library {
    pub path: &'static str,
    /// The type that `using` attaches it to, and the members that show that a snippet needs that.
    pub attached: Option<(&'static str, &'static str)>,
}

const fn plain(path: &'static str) -> Library {
    Library { path, attached: None }
}

const fn attached(path: &'static str, to: &'static str, members: &'static str) -> Library {
    Library { path, attached: Some((to, members)) }
}

pub static LIBRARIES: [Library; 17] = [
    plain("token/ERC20/IERC20"),
    plain("token/ERC20/extensions/IERC20Metadata"),
    plain("token/ERC20/extensions/IERC20Permit"),
    plain("token/ERC721/IERC721"),
    plain("token/ERC721/IERC721Receiver"),
    plain("token/ERC1155/IERC1155"),
    plain("interfaces/IERC2981"),
    attached(
        "token/ERC20/utils/SafeERC20",
        "IERC20",
        "safeTransfer safeTransferFrom forceApprove safeIncreaseAllowance safeDecreaseAllowance",
    ),
    attached("utils/Address", "address payable", "sendValue"),
    attached("utils/Strings", "uint256", "toString toHexString"),
    attached("utils/cryptography/ECDSA", "bytes32", "recover tryRecover"),
    attached("utils/cryptography/MessageHashUtils", "bytes32", "toEthSignedMessageHash"),
    plain("utils/cryptography/MerkleProof"),
    plain("utils/cryptography/SignatureChecker"),
    plain("utils/math/Math"),
    attached("utils/math/SafeCast", "uint256", "toUint128 toUint96 toUint64 toUint32 toInt256"),
    plain("utils/Base64"),
];

/// Whether a name is one of the interfaces, and so a type.
pub fn is_interface(name: &str) -> bool {
    name.starts_with("IERC") && is_library(name)
}

pub fn is_library(name: &str) -> bool {
    LIBRARIES.iter().any(|library| library.name() == name)
}

impl Library {
    pub fn name(&self) -> &'static str {
        last_segment(self.path)
    }

    /// The type to attach it to, if the code calls one of its functions as a member of a value.
    pub fn using(&self, names: &HashSet<&str>, members: &HashSet<&str>) -> Option<&'static str> {
        let (to, wanted) = self.attached?;
        let has_type = !is_interface(to) || names.contains(to);
        (has_type && members.iter().any(|member| among(wanted, member))).then_some(to)
    }
}
