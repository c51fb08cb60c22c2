//! The readers that are private to `conclave-app`. Taking in their source keeps them private, and
//! keeps the database and the network code out of this build.

#[path = "../../src-tauri/crates/app/src"]
mod app {
    pub mod config;
    pub mod import;
}

pub use app::{config, import};
