//! The native menu. Its own items send their id to the page, which knows what each does.

use tauri::{
    AppHandle, Wry,
    menu::{Menu, MenuItem, SubmenuBuilder},
};

pub const QUIT: &str = "quit";

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let item = |id: &str, text: &str, keys: &str| {
        let keys = (!keys.is_empty()).then(|| format!("CmdOrCtrl+{keys}"));
        MenuItem::with_id(app, id, text, true, keys)
    };
    let mut file = SubmenuBuilder::new(app, "&File")
        .item(&item("new", "&New Session", "N")?)
        .item(&item("library", "Search the &Library", "F")?)
        .separator()
        .item(&item("settings", "&Settings", "Comma")?);
    let edit = SubmenuBuilder::new(app, "&Edit").undo().redo().cut().copy().paste().select_all();
    let session = SubmenuBuilder::new(app, "&Session")
        .item(&item("pause", "&Pause or Resume", "Period")?)
        .item(&item("fold-all", "&Fold or Unfold Every Turn", "")?)
        .separator()
        .item(&item("copy-result", "&Copy the Result", "Shift+C")?)
        .item(&item("export", "&Export…", "E")?);
    let view = SubmenuBuilder::new(app, "&View")
        .item(&item("models", "&Models", "")?)
        .item(&item("personas", "&Personas", "")?)
        .item(&item("casts", "&Casts", "")?)
        .separator()
        .item(&item("zoom-in", "&Larger Text", "Equal")?)
        .item(&item("zoom-out", "&Smaller Text", "Minus")?)
        .item(&item("zoom-reset", "&Usual Text Size", "0")?);
    let help =
        SubmenuBuilder::new(app, "&Help").item(&item("shortcuts", "&Keyboard Shortcuts", "Slash")?);

    let menu = Menu::new(app)?;
    if cfg!(target_os = "macos") {
        let own = SubmenuBuilder::new(app, "Conclave")
            .about(None)
            .separator()
            .hide()
            .hide_others()
            // Not the system's own item, which would end the program without asking.
            .item(&item(QUIT, "Quit Conclave", "Q")?);
        menu.append(&own.build()?)?;
    } else {
        file = file.separator().item(&item(QUIT, "&Quit", "Q")?);
    }
    for submenu in [file, edit, session, view, help] {
        menu.append(&submenu.build()?)?;
    }
    Ok(menu)
}
