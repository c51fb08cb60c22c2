//! Asks before the window closes on work that is under way, or on words that were not sent.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use tauri::{Manager, Window};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};

use crate::{jobs::Job, shell::Shell};

/// What quitting would do to these jobs, and to unsent words. None if it would do nothing.
fn warning(jobs: &[Job], has_unsent: bool) -> Option<String> {
    let mut sentences = Vec::new();
    for job in jobs {
        let sentence = match job {
            Job::Session(_) => {
                "A debate is running. If you quit, it pauses after its last finished turn, and you can resume it later."
            }
            Job::Download(_) => "A model is being fetched or copied. If you quit, that stops.",
            Job::Aside => "A draft or a sample is being written. If you quit, it is lost.",
        };
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    if has_unsent {
        sentences.push("You have typed words that you have not sent. If you quit, they are lost.");
    }
    (!sentences.is_empty()).then(|| sentences.join("\n\n"))
}

/// Whether the window may close at once. If not, the user is asked, and a yes ends the program.
/// The dialog is the system's, so a page that has hung cannot keep the window open.
pub fn may_close(window: &Window, shell: &Shell) -> bool {
    static IS_ASKING: AtomicBool = AtomicBool::new(false);
    let Some(warning) = warning(&shell.under_way(), shell.has_unsent.load(SeqCst)) else {
        return true;
    };
    if !IS_ASKING.swap(true, SeqCst) {
        let app = window.app_handle().clone();
        let buttons = MessageDialogButtons::OkCancelCustom("Quit".into(), "Keep Working".into());
        let dialog = window.dialog().message(warning).title("Quit Conclave?").parent(window);
        dialog.kind(MessageDialogKind::Warning).buttons(buttons).show(move |quits| {
            IS_ASKING.store(false, SeqCst);
            if quits {
                app.exit(0);
            }
        });
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_work_is_named_once() {
        let jobs = [Job::Session("a".into()), Job::Download("m".into()), Job::Session("b".into())];
        let said = warning(&jobs, false).unwrap();
        assert_eq!(["A debate", "A model", "draft"].map(|it| said.matches(it).count()), [1, 1, 0]);
        assert_eq!(warning(&[], false), None);
        assert!(!said.contains("typed") && warning(&[], true).unwrap().contains("typed"));
    }
}
