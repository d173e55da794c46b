//! How much one student, and all together, may ask for. `docs/limits.md` lists these values.

use std::num::NonZero;
use std::time::Duration;

use super::Rate;

/// In each queue. It bounds the requests that are held in memory.
pub const MAX_WAITING: usize = 256;
/// Running or waiting, in each queue: as many as a browser opens connections.
pub const MAX_PLACES: usize = 6;
/// Requests without a client id may come from many programs behind one address.
pub const MAX_PLACES_WITHOUT_ID: usize = MAX_WAITING / 2;
pub const DEFAULT_PARALLEL_CHATS: NonZero<u16> = NonZero::new(16).unwrap();
/// With fewer, one job that runs until its time is up would stall all the others.
pub const MIN_PARALLEL_ANALYSES: usize = 2;
pub const PARALLEL_PROOFS: usize = 2;
/// Anyone may read a link, and a slow reader keeps it in memory.
pub const MAX_DOWNLOAD_MIB: usize = 128;

/// Chats, analyses, proofs and new links of one student.
pub const REQUEST_RATE: Rate = Rate { burst: 300, every: Duration::from_millis(100) };
/// KiB of new links from one student, so that one cannot fill the store in a lesson.
pub const UPLOAD_RATE: Rate = Rate { burst: 64 << 10, every: Duration::from_millis(50) };
/// Client ids not seen before, from one address. Changing ids would escape the other rates.
pub const NEWCOMER_RATE: Rate = Rate { burst: 1_000, every: Duration::from_secs(1) };
/// Wrong codes from one client. It keeps one person's slips from counting against their address.
pub const CLIENT_GUESS_RATE: Rate = Rate { burst: 10, every: Duration::from_secs(10) };
pub const ADDRESS_GUESS_RATE: Rate = Rate { burst: 200, every: Duration::from_secs(2) };
/// Clients or addresses that a table remembers; the one heard from longest ago is forgotten.
pub const MAX_REMEMBERED: usize = 20_000;
