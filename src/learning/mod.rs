//! Learning: from texts in the limit, and from queries.

pub mod active;
pub mod limit;
