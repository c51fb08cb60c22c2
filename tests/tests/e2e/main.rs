mod bad_input;
mod debates;
mod design;
mod engine;
mod eval;
#[cfg(target_os = "linux")]
mod isolated;
mod kills;
mod library;
mod limits;
mod llama_server;
mod models;
mod personas;
mod review;
mod servers;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_panels;
#[cfg(target_os = "linux")]
mod window_reading;
#[cfg(target_os = "linux")]
mod window_screens;
#[cfg(target_os = "linux")]
mod window_steering;
