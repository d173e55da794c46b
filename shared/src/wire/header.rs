//! The request headers that say who is asking.

/// The access code, or the teacher's key.
pub const ACCESS_CODE: &str = "x-access-code";
/// Random, and kept by the browser for all its tabs: 8 to 64 ASCII letters, digits, `-` or `_`.
pub const CLIENT_ID: &str = "x-client-id";
/// What the teacher sees in the queue, as percent-encoded UTF-8.
pub const CLIENT_NAME: &str = "x-client-name";
/// What the author of a link was given to delete it with.
pub const DELETE_TOKEN: &str = "x-delete-token";
