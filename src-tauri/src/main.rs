//! The window: a thin shell that passes the page's commands to `App` and its events back.

#![windows_subsystem = "windows"]

mod closing;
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
            // A program that is started by its icon has no terminal there.
            #[cfg(not(target_os = "linux"))]
            rfd::MessageDialog::new()
                .set_level(rfd::MessageLevel::Error)
                .set_title("Conclave cannot start")
                .set_description(cause.to_string())
                .show();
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
        // As the window's own button does, so that both ask first.
        menu::QUIT => app.webview_windows().values().for_each(|window| _ = window.close()),
        command => app.state::<Arc<shell::Shell>>().send(Event::Menu { command: command.into() }),
    });
    let builder = builder.on_window_event(|window, event| {
        let shell = window.state::<Arc<shell::Shell>>();
        match event {
            WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
                let paths = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
                shell.send(Event::Dropped { paths });
            }
            WindowEvent::CloseRequested { api, .. } if !closing::may_close(window, &shell) => {
                api.prevent_close();
            }
            _ => {}
        }
    });
    Ok(builder.invoke_handler(commands::handler).run(tauri::generate_context!())?)
}
