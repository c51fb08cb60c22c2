use std::path::PathBuf;

use conclave_app::{
    CitationView, Excerpt, NoteView, PERSONA_TEMPLATE, PersonaView, Result, ShelfText,
};
use tauri::{Window, ipc::Response};

use crate::{
    dialogs,
    shell::{Job, Shared, call, follow},
};

#[tauri::command]
pub fn persona_template() -> &'static str {
    PERSONA_TEMPLATE
}

#[tauri::command]
pub async fn personas(shell: Shared<'_>) -> Result<Vec<PersonaView>> {
    call(&shell, move |app| Ok(app.personas())).await
}

#[tauri::command]
pub async fn persona_source(shell: Shared<'_>, id: String) -> Result<String> {
    call(&shell, move |app| app.persona_source(&id)).await
}

#[tauri::command]
pub async fn persona_portrait(shell: Shared<'_>, id: String) -> Result<Response> {
    call(&shell, move |app| app.persona_portrait(&id).map(Response::new)).await
}

#[tauri::command]
pub async fn save_persona(
    shell: Shared<'_>,
    id: Option<String>,
    source: String,
) -> Result<PersonaView> {
    call(&shell, move |app| app.save_persona(id.as_deref(), &source)).await
}

#[tauri::command]
pub async fn copy_persona(shell: Shared<'_>, id: String) -> Result<PersonaView> {
    call(&shell, move |app| app.copy_persona(&id)).await
}

#[tauri::command]
pub async fn remove_persona(shell: Shared<'_>, id: String) -> Result<()> {
    call(&shell, move |app| app.remove_persona(&id)).await
}

#[tauri::command]
pub async fn import_persona(
    shell: Shared<'_>,
    window: Window,
    path: Option<PathBuf>,
) -> Result<Option<PersonaView>> {
    call(&shell, move |app| {
        path.or_else(|| dialogs::open_file(&window, "Import a persona"))
            .map(|path| app.import_persona(&path))
            .transpose()
    })
    .await
}

#[tauri::command]
pub async fn draft_persona(
    shell: Shared<'_>,
    name: String,
    description: String,
    model: String,
) -> Result<String> {
    follow(&shell, Some(Job::Draft), move |app, watch| {
        app.draft_persona(&name, &description, Some(&model), watch)
    })
    .await
}

#[tauri::command]
pub fn stop_draft(shell: Shared) {
    shell.stop(&Job::Draft);
}

#[tauri::command]
pub async fn shelf(shell: Shared<'_>, persona: String) -> Result<Vec<ShelfText>> {
    call(&shell, move |app| app.shelf(&persona)).await
}

#[tauri::command]
pub async fn add_to_shelf(
    shell: Shared<'_>,
    window: Window,
    persona: String,
    path: Option<PathBuf>,
) -> Result<Option<ShelfText>> {
    call(&shell, move |app| {
        path.or_else(|| dialogs::open_file(&window, "Add a text"))
            .map(|path| app.add_to_shelf(&persona, &path))
            .transpose()
    })
    .await
}

#[tauri::command]
pub async fn remove_from_shelf(shell: Shared<'_>, persona: String, title: String) -> Result<()> {
    call(&shell, move |app| app.remove_from_shelf(&persona, &title)).await
}

#[tauri::command]
pub async fn excerpt(shell: Shared<'_>, citation: CitationView) -> Result<Excerpt> {
    call(&shell, move |app| app.excerpt(&citation)).await
}

#[tauri::command]
pub async fn notes(shell: Shared<'_>, persona: String) -> Result<Vec<NoteView>> {
    call(&shell, move |app| app.notes(&persona)).await
}

#[tauri::command]
pub async fn edit_note(shell: Shared<'_>, id: u32, text: String) -> Result<()> {
    call(&shell, move |app| app.edit_note(id, &text)).await
}

#[tauri::command]
pub async fn erase_note(shell: Shared<'_>, id: u32) -> Result<()> {
    call(&shell, move |app| app.erase_note(id)).await
}
