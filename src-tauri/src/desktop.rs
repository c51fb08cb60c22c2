//! The clipboard and the browser.

use std::sync::{Mutex, PoisonError};

use arboard::Clipboard;
use conclave_app::{Failure, Result};
use tauri::Url;

/// The webview lets a page copy only within a click, which a menu's shortcut is not.
pub fn copy(text: String) -> Result<()> {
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

pub fn open_link(url: &str) -> Result<()> {
    open::that_detached(web_address(url)?.as_str())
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
