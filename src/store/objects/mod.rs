//! Object stores, on the `object_store` crate. Requests run on threads of their own, which start with the first client.

mod bucket;
mod builder;
mod failure;
mod fetched;
mod object;
mod task;
mod transport;
mod upload;

pub use bucket::{Bucket, ListQuery};
pub use builder::Connection;
pub use failure::{Outcome, StoreFailure};
pub use fetched::Fetched;
pub use object::{Object, ObjectAddress};
pub use task::Task;
pub use upload::{Stop, Uploads};
