mod bad_input;
mod debates;
mod design;
mod engine;
mod models;
mod personas;
mod review;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_panels;
#[cfg(target_os = "linux")]
mod window_reading;
#[cfg(target_os = "linux")]
mod window_steering;
