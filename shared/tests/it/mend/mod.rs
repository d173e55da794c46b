//! Repairs and the reading of replies, as far as they need no compiler.

mod random;
mod replies;
mod tidying;
