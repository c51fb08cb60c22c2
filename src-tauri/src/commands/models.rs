use std::path::PathBuf;

use conclave_app::{KindTimes, ModelCheck, ModelView, Preview, Result, SessionRequest};
use tauri::Window;

use crate::{
    dialogs,
    shell::{Job, Shared, call, follow},
};

#[tauri::command]
pub async fn models(shell: Shared<'_>) -> Result<Vec<ModelView>> {
    call(&shell, move |app| Ok(app.models())).await
}

#[tauri::command]
pub async fn get_model(shell: Shared<'_>, name: String) -> Result<String> {
    follow(&shell, Some(Job::Download(name.clone())), move |app, watch| app.get_model(&name, watch))
        .await
}

#[tauri::command]
pub fn stop_download(shell: Shared, name: String) {
    shell.stop(&Job::Download(name));
}

#[tauri::command]
pub async fn choose_model_file(shell: Shared<'_>, window: Window) -> Result<Option<String>> {
    call(&shell, move |app| {
        dialogs::open_file(&window, "Choose a GGUF model")
            .map(|path| app.add_model_file(&path))
            .transpose()
    })
    .await
}

#[tauri::command]
pub async fn check_model(shell: Shared<'_>, model: String) -> Result<ModelCheck> {
    follow(&shell, None, move |app, watch| app.check_model(&model, watch)).await
}

#[tauri::command]
pub async fn remove_model(shell: Shared<'_>, name: String) -> Result<()> {
    call(&shell, move |app| app.remove_model(&name)).await
}

/// Its progress goes by the path, with which `stop_download` stops it.
#[tauri::command]
pub async fn add_models(shell: Shared<'_>, path: String) -> Result<Vec<String>> {
    let job = Job::Download(path.clone());
    follow(&shell, Some(job), move |app, watch| app.add_models(path.as_ref(), watch)).await
}

#[tauri::command]
pub async fn model_folders(shell: Shared<'_>) -> Result<Vec<PathBuf>> {
    call(&shell, move |app| app.model_folders()).await
}

#[tauri::command]
pub async fn forget_model_folder(shell: Shared<'_>, path: PathBuf) -> Result<()> {
    call(&shell, move |app| app.forget_model_folder(&path)).await
}

#[tauri::command]
pub async fn pack_model(shell: Shared<'_>, name: String, folder: PathBuf) -> Result<()> {
    let job = Job::Download(name.clone());
    follow(&shell, Some(job), move |app, watch| app.pack_model(&name, &folder, watch)).await
}

#[tauri::command]
pub async fn kind_times(shell: Shared<'_>, model: String) -> Result<Option<KindTimes>> {
    call(&shell, move |app| Ok(app.kind_times(&model))).await
}

#[tauri::command]
pub async fn preview_session(shell: Shared<'_>, request: SessionRequest) -> Result<Preview> {
    call(&shell, move |app| app.preview_session(&request)).await
}
