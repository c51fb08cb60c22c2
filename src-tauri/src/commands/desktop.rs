use std::{
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use arboard::Clipboard;
use conclave_app::{Computer, Failure, Preferences, Result};
use tauri::Url;

use crate::shell::{Shared, call};

#[tauri::command]
pub async fn computer(shell: Shared<'_>) -> Result<Computer> {
    call(&shell, move |app| Ok(app.computer())).await
}

#[tauri::command]
pub async fn preferences(shell: Shared<'_>) -> Result<Preferences> {
    call(&shell, move |app| Ok(app.preferences())).await
}

#[tauri::command]
pub async fn set_preferences(shell: Shared<'_>, preferences: Preferences) -> Result<()> {
    call(&shell, move |app| app.set_preferences(&preferences)).await
}

#[tauri::command]
pub async fn back_up(shell: Shared<'_>, parent: PathBuf) -> Result<PathBuf> {
    call(&shell, move |app| app.back_up_in(&parent)).await
}

#[tauri::command]
pub async fn restore(shell: Shared<'_>, folder: PathBuf) -> Result<Option<PathBuf>> {
    call(&shell, move |app| app.restore(&folder)).await
}

/// The webview lets a page copy only within a click, which a menu's shortcut is not.
#[tauri::command]
pub async fn copy(text: String) -> Result<()> {
    // On X11 what was copied lasts only as long as its clipboard.
    static KEPT: Mutex<Option<Clipboard>> = Mutex::new(None);
    let mut clipboard = Clipboard::new().map_err(Failure::failed)?;
    clipboard.set_text(text).map_err(Failure::failed)?;
    *KEPT.lock().unwrap_or_else(PoisonError::into_inner) = Some(clipboard);
    Ok(())
}

/// Any other scheme would let a model's words start a program or open a file.
fn web_address(given: &str) -> Result<Url> {
    let url = Url::parse(given).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.ok_or_else(|| Failure::bad_input(format!("{given:?} is not a web address")))
}

#[tauri::command]
pub async fn open_link(url: String) -> Result<()> {
    open::that_detached(web_address(&url)?.as_str())
        .map_err(|cause| Failure::failed(format!("no browser could be opened: {cause}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_addresses_are_opened() {
        assert_eq!(
            web_address("https://example.org/a b").unwrap().as_str(),
            "https://example.org/a%20b"
        );
        for other in ["file:///etc/passwd", "javascript:alert(1)", "--help", "/bin/sh", ""] {
            assert!(web_address(other).is_err(), "{other}");
        }
    }
}
