mod bad_input;
mod checker;
mod debates;
mod design;
mod documents;
mod engine;
mod eval;
mod folders;
mod harm;
#[cfg(target_os = "linux")]
mod isolated;
mod kills;
#[cfg(target_os = "linux")]
mod laptop;
mod leaks;
mod library;
mod limits;
mod llama_server;
mod models;
mod personas;
mod restore;
mod review;
mod servers;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_forms;
#[cfg(target_os = "linux")]
mod window_keeping;
#[cfg(target_os = "linux")]
mod window_panels;
#[cfg(target_os = "linux")]
mod window_reading;
#[cfg(target_os = "linux")]
mod window_revisit;
#[cfg(target_os = "linux")]
mod window_screens;
#[cfg(target_os = "linux")]
mod window_steering;
#[cfg(target_os = "linux")]
mod window_truth;
