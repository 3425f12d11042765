//! The native engine of Flow Native. Each module uses only those declared after it.

#[cfg(test)]
mod benchmarks;

mod bridge;

mod standalone;

mod pipeline;

mod plan;

mod operators;

mod formats;

mod listing;

mod store;

mod hashing;

mod functions;

mod memory;

mod values;
