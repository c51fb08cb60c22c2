mod bad_input;
mod debates;
mod design;
mod engine;
mod models;
#[cfg(target_os = "linux")]
mod isolated;
mod library;
mod llama_server;
mod limits;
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
mod window_steering;
