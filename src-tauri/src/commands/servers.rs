use conclave_app::{Result, ServerView};

use crate::shell::{Shared, call, follow};

#[tauri::command]
pub async fn servers(shell: Shared<'_>) -> Result<Vec<ServerView>> {
    call(&shell, move |app| app.servers()).await
}

#[tauri::command]
pub async fn add_server(shell: Shared<'_>, url: String, key: Option<String>) -> Result<ServerView> {
    follow(&shell, None, move |app, watch| app.add_server(&url, key.as_deref(), watch)).await
}

#[tauri::command]
pub async fn remove_server(shell: Shared<'_>, name: String) -> Result<()> {
    call(&shell, move |app| app.remove_server(&name)).await
}
