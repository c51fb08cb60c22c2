//! Storing a new session, and making its folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use conclave_debate::Setup;
use conclave_export::date;
use conclave_home::{self as home, move_aside};
use conclave_record::{Failure, Header, Layout, Result, Session, Settings};
use conclave_text as text;

use super::Sessions;

const TITLE_WORDS: usize = 24;

/// Where a session's folder goes.
pub(crate) enum Destination {
    /// Under a name that is free in this folder.
    Inside(PathBuf),
    /// Here. What was here is moved aside.
    Exactly(PathBuf),
}

pub(super) fn new_session(setup: &Setup, settings: Settings) -> Session {
    let header = setup.header();
    Session {
        id: format!("{:010x}", rand::random::<u64>() >> 24),
        created_at: jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(),
        title: title(&header),
        settings,
        header,
        ..Session::default()
    }
}

pub fn title(header: &Header) -> String {
    let subject = match header.kind.about().layout {
        // A problem often has a heading, which says more than its first words would.
        Layout::Design if header.question.starts_with('#') => {
            header.question.trim_start_matches('#').lines().next()
        }
        Layout::Design => header.question.split("\n\n").next(),
        Layout::Conversation { .. } | Layout::Review => Some(&*header.question),
    };
    let names: Vec<_> = header.seats.iter().map(|seat| &*seat.name).collect();
    match text::one_line(subject.unwrap_or_default()) {
        none if none.is_empty() => format!("A talk with {}", text::listed(&names)),
        short if text::words(&short).len() <= TITLE_WORDS => short,
        long => text::leading(&long, TITLE_WORDS),
    }
}

fn folder_name(Session { header, created_at, .. }: &Session) -> String {
    let dated = |topic: &str| format!("{}-{}", date(created_at), home::slug(topic, "untitled"));
    match header.kind.about().layout {
        Layout::Conversation { .. } => format!("philosopher-encounter-{}", dated(&header.question)),
        Layout::Design => format!("design-debate-{}", dated(&title(header))),
        Layout::Review => {
            format!("review-{}", dated(&header.question).replacen("-review-of", "", 1))
        }
    }
}

impl Sessions<'_> {
    pub(crate) fn create(
        &self,
        setup: &Setup,
        settings: Settings,
        destination: Option<Destination>,
    ) -> Result<Session> {
        let mut session = new_session(setup, Settings { thinking: self.data.thinks(), ..settings });
        session.settings.out =
            destination.map(|place| self.make_folder(place, &session)).transpose()?;
        self.data.store(|store| store.create(&session, setup))?;
        Ok(session)
    }

    pub(super) fn make_folder(
        &self,
        destination: Destination,
        session: &Session,
    ) -> Result<PathBuf> {
        let is_named_by_user = matches!(destination, Destination::Inside(_));
        let (parent, name) = match destination {
            Destination::Inside(parent) => (parent, folder_name(session)),
            Destination::Exactly(folder) => {
                self.vacate(&folder)?;
                (
                    folder.with_file_name(""),
                    folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                )
            }
        };
        let refused = |cause| {
            Failure::bad_input(format!("cannot make a folder in {}: {cause}", parent.display()))
        };
        if is_named_by_user {
            fs::create_dir_all(&parent).map_err(refused)?;
        }
        let made = home::numbered(&name).map(|name| parent.join(name)).find_map(|folder| {
            match fs::create_dir(&folder) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => None,
                made => Some(made.map(|()| folder)),
            }
        });
        made.expect("the numbers do not end").map_err(refused)
    }

    /// Moves an earlier debate's files aside. Its session goes on writing to them where they now are.
    fn vacate(&self, folder: &Path) -> Result<()> {
        let real = |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let mut owners = self.data.stored(|store| store.sessions())?;
        owners.retain(|session| {
            session.settings.out.as_ref().is_some_and(|out| real(out) == real(folder))
        });
        let locks = owners.iter().map(|owner| self.data.home.lock_session(&owner.id));
        let _none_is_running = locks.collect::<Result<Vec<_>>>()?;
        let aside = move_aside(folder)?;
        owners.into_iter().try_for_each(|Session { id, settings, .. }| {
            self.save_settings(&id, &Settings { out: aside.clone().or(settings.out), ..settings })
        })
    }
}
