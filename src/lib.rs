//! The native engine of Flow Native. Each module uses only those declared after it.

#[cfg(test)]
mod benchmarks;

mod bridge;

#[cfg(feature = "spark")]
mod cluster;

mod standalone;

mod pipeline;

mod plan;

mod operators;

mod formats;

mod listing;

mod store;

#[cfg(any(feature = "object-stores", feature = "spark"))]
mod network;

mod hashing;

mod functions;

mod memory;

mod values;
