//! Finding the cheapest plan, and saying why there is none.

mod explanation;

pub use explanation::Explanation;
