mod bad_input;
mod debates;
mod engine;
mod personas;
#[cfg(target_os = "linux")]
mod window;
