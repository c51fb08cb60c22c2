//! Starting design debates and reviews, and what they start from: documents, configs and casts.

use std::path::PathBuf;

use conclave_app::{
    CastFile, CastView, ConfigDraft, DebateRequest, PersonaView, Preview, Result, ReviewRequest,
    SessionView, WorkFile,
};
use tauri::Window;

use crate::{
    dialogs,
    shell::{Shared, call, follow},
};

#[tauri::command]
pub async fn preview_debate(shell: Shared<'_>, request: DebateRequest) -> Result<Preview> {
    follow(&shell, None, move |app, watch| Ok(app.plan_debate(&request, watch)?.preview)).await
}

#[tauri::command]
pub async fn create_debate(shell: Shared<'_>, request: DebateRequest) -> Result<SessionView> {
    follow(&shell, None, move |app, watch| app.create_planned(app.plan_debate(&request, watch)?))
        .await
}

#[tauri::command]
pub async fn preview_review(shell: Shared<'_>, request: ReviewRequest) -> Result<Preview> {
    follow(&shell, None, move |app, watch| Ok(app.plan_review(&request, watch)?.preview)).await
}

#[tauri::command]
pub async fn create_review(shell: Shared<'_>, request: ReviewRequest) -> Result<SessionView> {
    follow(&shell, None, move |app, watch| app.create_planned(app.plan_review(&request, watch)?))
        .await
}

#[tauri::command]
pub async fn choose_files(shell: Shared<'_>, window: Window) -> Result<Vec<PathBuf>> {
    call(&shell, move |_| Ok(dialogs::open_files(&window, "Choose files"))).await
}

#[tauri::command]
pub async fn document_text(shell: Shared<'_>, path: PathBuf) -> Result<String> {
    call(&shell, move |app| app.document_text(&path)).await
}

#[tauri::command]
pub async fn work(shell: Shared<'_>, id: String) -> Result<Vec<WorkFile>> {
    call(&shell, move |app| app.work(&id)).await
}

#[tauri::command]
pub async fn roles(shell: Shared<'_>) -> Result<Vec<PersonaView>> {
    call(&shell, move |app| Ok(app.roles())).await
}

#[tauri::command]
pub fn default_config() -> ConfigDraft {
    ConfigDraft::default()
}

#[tauri::command]
pub async fn save_config(
    shell: Shared<'_>,
    folder: Option<PathBuf>,
    draft: ConfigDraft,
) -> Result<PathBuf> {
    call(&shell, move |app| app.save_config(folder.as_deref(), &draft)).await
}

#[tauri::command]
pub async fn casts(shell: Shared<'_>) -> Result<Vec<CastView>> {
    call(&shell, move |app| Ok(app.casts())).await
}

#[tauri::command]
pub async fn cast_files(shell: Shared<'_>, id: String) -> Result<Vec<CastFile>> {
    call(&shell, move |app| app.cast_files(&id)).await
}

#[tauri::command]
pub async fn save_cast(
    shell: Shared<'_>,
    id: Option<String>,
    files: Vec<CastFile>,
) -> Result<CastView> {
    call(&shell, move |app| app.save_cast(id.as_deref(), &files)).await
}

#[tauri::command]
pub async fn import_cast(
    shell: Shared<'_>,
    window: Window,
    path: Option<PathBuf>,
) -> Result<Option<CastView>> {
    call(&shell, move |app| {
        let folder = path.or_else(|| dialogs::open_folder(&window, "Choose a cast's folder"));
        folder.map(|folder| app.import_cast(&folder.to_string_lossy())).transpose()
    })
    .await
}

#[tauri::command]
pub async fn remove_cast(shell: Shared<'_>, id: String) -> Result<()> {
    call(&shell, move |app| app.remove_cast(&id)).await
}
