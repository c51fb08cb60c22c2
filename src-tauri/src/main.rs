//! The window: a thin shell that passes the page's commands to `App` and its events back.

#![windows_subsystem = "windows"]

mod commands;
mod dialogs;
mod shell;

use std::{process::ExitCode, sync::Arc};

use commands::{models, personas, sessions};
use conclave_app::{App, Options};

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
    let builder = builder.invoke_handler(tauri::generate_handler![
        shell::subscribe,
        models::models,
        models::get_model,
        models::stop_download,
        models::choose_model_file,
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
