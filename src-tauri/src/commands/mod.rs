//! The commands that the page can call, as `ui/src/lib/backend.ts` lists them.

pub mod desktop;
pub mod models;
pub mod panels;
pub mod personas;
pub mod servers;
pub mod sessions;
