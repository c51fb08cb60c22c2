use conclave_app::{ModelCheck, ModelView, Result};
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
pub async fn get_model(shell: Shared<'_>, name: String) -> Result<()> {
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
            .map(|path| app.check_model_file(&path))
            .transpose()
    })
    .await
}

#[tauri::command]
pub async fn check_model(shell: Shared<'_>, model: String) -> Result<ModelCheck> {
    follow(&shell, None, move |app, watch| app.check_model(&model, watch)).await
}
