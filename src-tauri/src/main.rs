//! The window: a thin shell that passes the page's commands to `App` and its events back.

#![windows_subsystem = "windows"]

mod commands;
mod desktop;
mod dialogs;
#[cfg(target_os = "linux")]
mod graphics;
mod jobs;
mod menu;
mod notify;
mod shell;

use std::{process::ExitCode, sync::Arc};

use conclave_app::{App, Event, Options};
use tauri::{DragDropEvent, Manager, WindowEvent};
use tauri_plugin_window_state::StateFlags;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    graphics::avoid_a_blank_window();
    conclave_app::prepare_process(None);
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("conclave: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let shell = Arc::new(shell::Shell::new(App::new(Options::default())?));
    let remembered = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;
    let builder = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(remembered).build())
        .manage(shell)
        .menu(menu::build);
    let builder = builder.on_menu_event(|app, chosen| match chosen.id().as_ref() {
        menu::QUIT => app.exit(0),
        command => app.state::<Arc<shell::Shell>>().send(Event::Menu { command: command.into() }),
    });
    let builder = builder.on_window_event(|window, event| {
        if let WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) = event {
            let paths = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
            window.state::<Arc<shell::Shell>>().send(Event::Dropped { paths });
        }
    });
    Ok(builder.invoke_handler(commands::handler).run(tauri::generate_context!())?)
}
