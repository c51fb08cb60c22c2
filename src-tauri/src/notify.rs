//! Tells a user who is in another window that a session has ended or needs them.

use conclave_app::{Code, Result, SessionSummary, Status};
use tauri::{Manager, Window};
use tauri_plugin_notification::NotificationExt;

/// Never the session's words: the system keeps notifications, and shows them on a locked screen.
fn news(outcome: std::result::Result<Status, Code>) -> Option<&'static str> {
    match outcome {
        Ok(Status::Complete) => Some("A debate has ended. Its result is ready."),
        Ok(Status::Waiting) => Some("A debate is waiting for your answer."),
        Ok(Status::Running | Status::Paused) | Err(Code::Stopped) => None,
        Ok(Status::Failed) | Err(_) => {
            Some("A debate could not go on. Every finished turn is saved.")
        }
    }
}

pub fn of_run(window: &Window, outcome: &Result<SessionSummary>) {
    let outcome = outcome.as_ref().map(|session| session.status).map_err(|failure| failure.code);
    if let Some(news) = news(outcome).filter(|_| !window.is_focused().unwrap_or(false)) {
        let notification =
            window.app_handle().notification().builder().title("Conclave").body(news);
        let _the_window_says_it_too = notification.show();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_user_did_not_do_is_news() {
        let outcomes =
            [Ok(Status::Complete), Ok(Status::Waiting), Err(Code::Failed), Err(Code::Stopped)];
        assert_eq!(outcomes.map(|outcome| news(outcome).is_some()), [true, true, true, false]);
    }
}
