use std::path::PathBuf;

use conclave_app::{
    BranchRequest, Existing, ExportAs, FormatView, Intake, LibraryPage, LibraryQuery, Result,
    SessionRequest, SessionSummary, SessionView, Word,
};
use tauri::Window;

use crate::{
    dialogs, notify,
    shell::{Job, Shared, call, follow},
};

#[tauri::command]
pub async fn formats(shell: Shared<'_>) -> Result<Vec<FormatView>> {
    call(&shell, move |app| Ok(app.formats())).await
}

#[tauri::command]
pub async fn intake(shell: Shared<'_>, question: String, about: String) -> Result<Intake> {
    call(&shell, move |app| Ok(app.intake(&question, Some(&about)))).await
}

#[tauri::command]
pub async fn choose_folder(shell: Shared<'_>, window: Window) -> Result<Option<PathBuf>> {
    call(&shell, move |_| Ok(dialogs::open_folder(&window, "Choose a folder"))).await
}

#[tauri::command]
pub async fn choose_text_file(shell: Shared<'_>, window: Window) -> Result<Option<String>> {
    call(&shell, move |_| {
        dialogs::open_file(&window, "Choose a passage")
            .map(|path| conclave_app::read_text(&path))
            .transpose()
    })
    .await
}

#[tauri::command]
pub async fn create_session(shell: Shared<'_>, request: SessionRequest) -> Result<SessionView> {
    follow(&shell, None, move |app, watch| app.create_session(&request, watch)).await
}

#[tauri::command]
pub async fn run_session(shell: Shared<'_>, window: Window, id: String) -> Result<SessionSummary> {
    follow(&shell, Some(Job::Session(id.clone())), move |app, watch| {
        let outcome = app.run_session(&id, true, watch);
        if app.preferences().notifications {
            notify::of_run(&window, &outcome);
        }
        outcome
    })
    .await
}

#[tauri::command]
pub async fn follow_up(shell: Shared<'_>, id: String, seat: String, text: String) -> Result<()> {
    call(&shell, move |app| app.follow_up(&id, &seat, &text)).await
}

#[tauri::command]
pub async fn branch_session(
    shell: Shared<'_>,
    id: String,
    request: BranchRequest,
) -> Result<SessionView> {
    follow(&shell, None, move |app, watch| app.branch_session(&id, &request, watch)).await
}

#[tauri::command]
pub async fn rename_session(
    shell: Shared<'_>,
    id: String,
    title: String,
) -> Result<SessionSummary> {
    call(&shell, move |app| app.rename_session(&id, &title)).await
}

#[tauri::command]
pub async fn tell_session(shell: Shared<'_>, id: String, word: Word) -> Result<()> {
    call(&shell, move |app| app.tell_session(&id, word).map(drop)).await
}

#[tauri::command]
pub fn care_note(kind: conclave_app::Kind, text: String) -> Option<&'static str> {
    conclave_app::care_note(kind, &text)
}

#[tauri::command]
pub fn stop_session(shell: Shared, id: String) {
    shell.stop(&Job::Session(id));
}

#[tauri::command]
pub async fn branches(shell: Shared<'_>, id: String) -> Result<Vec<SessionSummary>> {
    call(&shell, move |app| app.branches(&id)).await
}

#[tauri::command]
pub async fn delete_session(shell: Shared<'_>, id: String, branches: bool) -> Result<()> {
    call(&shell, move |app| app.delete_session(&id, branches)).await
}

#[tauri::command]
pub async fn keep_folder_in(shell: Shared<'_>, id: String, place: PathBuf) -> Result<PathBuf> {
    follow(&shell, None, move |app, watch| app.keep_folder_in(&id, &place, watch)).await
}

#[tauri::command]
pub async fn library(shell: Shared<'_>, query: LibraryQuery) -> Result<LibraryPage> {
    call(&shell, move |app| app.find_sessions(&query)).await
}

#[tauri::command]
pub async fn session(shell: Shared<'_>, id: String) -> Result<SessionView> {
    call(&shell, move |app| app.session(&id)).await
}

#[tauri::command]
pub async fn export_file(
    shell: Shared<'_>,
    window: Window,
    id: String,
    form: ExportAs,
) -> Result<Option<PathBuf>> {
    call(&shell, move |app| {
        let Some(path) = dialogs::save_export(&window, &app.export_name(&id, form)?, form) else {
            return Ok(None);
        };
        conclave_app::write_export(&path, app.export(&id, form)?.as_bytes(), Existing::Replace)?;
        Ok(Some(path))
    })
    .await
}

#[tauri::command]
pub async fn result_text(shell: Shared<'_>, id: String) -> Result<String> {
    call(&shell, move |app| app.result_text(&id)).await
}

#[tauri::command]
pub async fn export_folder(
    shell: Shared<'_>,
    window: Window,
    id: String,
) -> Result<Option<PathBuf>> {
    call(&shell, move |app| {
        dialogs::open_folder(&window, "Export into a folder")
            .map(|parent| app.export_folder(&id, &parent))
            .transpose()
    })
    .await
}
