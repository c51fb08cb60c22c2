//! The window: a thin shell that passes the page's commands to `App` and its events back.

#![windows_subsystem = "windows"]

mod commands;
mod dialogs;
#[cfg(target_os = "linux")]
mod graphics;
mod jobs;
mod menu;
mod notify;
mod shell;

use std::{process::ExitCode, sync::Arc};

use commands::{desktop, models, panels, personas, servers, sessions};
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
    let builder = builder.invoke_handler(tauri::generate_handler![
        shell::subscribe,
        desktop::computer,
        desktop::preferences,
        desktop::set_preferences,
        desktop::back_up,
        desktop::restore,
        desktop::copy,
        desktop::open_link,
        models::models,
        models::get_model,
        models::stop_download,
        models::choose_model_file,
        models::check_model,
        models::remove_model,
        models::add_models,
        models::model_folders,
        models::forget_model_folder,
        models::pack_model,
        models::kind_times,
        models::preview_session,
        servers::servers,
        servers::add_server,
        servers::remove_server,
        panels::preview_debate,
        panels::create_debate,
        panels::preview_review,
        panels::create_review,
        panels::choose_files,
        panels::document_text,
        panels::work,
        panels::roles,
        panels::default_config,
        panels::save_config,
        panels::casts,
        panels::cast_files,
        panels::save_cast,
        panels::import_cast,
        panels::remove_cast,
        sessions::formats,
        sessions::intake,
        sessions::care_note,
        sessions::choose_folder,
        sessions::choose_text_file,
        sessions::create_session,
        sessions::run_session,
        sessions::tell_session,
        sessions::stop_session,
        sessions::branches,
        sessions::delete_session,
        sessions::keep_folder_in,
        sessions::follow_up,
        sessions::branch_session,
        sessions::rename_session,
        sessions::library,
        sessions::session,
        sessions::export_file,
        sessions::result_text,
        sessions::export_folder,
        personas::personas,
        personas::persona_source,
        personas::persona_template,
        personas::persona_portrait,
        personas::save_persona,
        personas::copy_persona,
        personas::remove_persona,
        personas::import_persona,
        personas::draft_persona,
        personas::stop_draft,
        personas::shelf,
        personas::add_to_shelf,
        personas::remove_from_shelf,
        personas::excerpt,
        personas::notes,
        personas::edit_note,
        personas::erase_note,
    ]);
    Ok(builder.run(tauri::generate_context!())?)
}
