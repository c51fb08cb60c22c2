//! The system's own file dialogs. Each blocks, and gives None if the user cancels.

use std::path::PathBuf;

use conclave_app::ExportAs;
use tauri::{Window, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

fn dialog(window: &Window, title: &str) -> FileDialogBuilder<Wry> {
    window.dialog().file().set_parent(window).set_title(title)
}

pub fn open_file(window: &Window, title: &str) -> Option<PathBuf> {
    dialog(window, title).blocking_pick_file()?.into_path().ok()
}

pub fn open_files(window: &Window, title: &str) -> Vec<PathBuf> {
    let picked = dialog(window, title).blocking_pick_files().unwrap_or_default();
    picked.into_iter().filter_map(|file| file.into_path().ok()).collect()
}

pub fn open_folder(window: &Window, title: &str) -> Option<PathBuf> {
    dialog(window, title).blocking_pick_folder()?.into_path().ok()
}

/// The dialog itself asks before a file is replaced.
pub fn save_export(window: &Window, name: &str, form: ExportAs) -> Option<PathBuf> {
    dialog(window, &format!("Export {}", form.name()))
        .set_file_name(name)
        .add_filter(form.name(), form.extensions())
        .blocking_save_file()?
        .into_path()
        .ok()
}
