//! The window: a thin shell that passes the page's commands to `App` and its events back.

#![windows_subsystem = "windows"]

mod commands;
mod dialogs;
mod shell;

use std::{process::ExitCode, sync::Arc};

use commands::{models, panels, personas, sessions};
use conclave_app::{App, Event, Options};
use tauri::{DragDropEvent, Manager, WindowEvent};

fn main() -> ExitCode {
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
    let builder = tauri::Builder::default().plugin(tauri_plugin_dialog::init()).manage(shell);
    let builder = builder.on_window_event(|window, event| {
        if let WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) = event {
            let paths = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
            window.state::<Arc<shell::Shell>>().send(Event::Dropped { paths });
        }
    });
    let builder = builder.invoke_handler(tauri::generate_handler![
        shell::subscribe,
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
        sessions::choose_folder,
        sessions::choose_text_file,
        sessions::create_session,
        sessions::run_session,
        sessions::tell_session,
        sessions::stop_session,
        sessions::delete_session,
        sessions::sessions,
        sessions::session,
        sessions::export_markdown,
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
