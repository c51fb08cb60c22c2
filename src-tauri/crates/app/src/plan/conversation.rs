//! From a question and some personas to a conversation of any kind, screened for a risk of self-harm.

use std::path::PathBuf;

use conclave_debate::{PersonaMode, Seat, Setup, care, care::Risk, kinds, kinds::motion::Motion};
use conclave_models::{Opened, Router, Watch, voices};
use conclave_record::{Code, Event, Failure, Kind, Mode, Result, SessionView, UserRole, named};
use conclave_text as text;
use serde::Deserialize;
use ts_rs::TS;

use super::{Planner, Preview, destination, settings};
use crate::{
    data::documents,
    personas::ADVOCATE,
    sessions::{care_note, share_memory},
};

#[derive(Debug, Clone, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SeatRequest {
    pub persona: String,
    /// A model's name or the path of a GGUF file; the session's model when absent.
    pub model: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SessionRequest {
    /// Any that is a conversation; by default an encounter.
    pub kind: Option<Kind>,
    /// Or the motion. A dialogue may leave it empty.
    pub question: String,
    pub about: Option<String>,
    /// Whether an encounter asks what its case leaves out, and offers it for correction. By default not.
    pub questions: Option<bool>,
    /// Files and folders that a motion is argued from.
    pub sources: Option<Vec<String>>,
    /// The text for a commentary.
    pub passage: Option<String>,
    /// For a motion: for, against and, if there is one, the judge. "advocate" is a plain one.
    pub seats: Vec<SeatRequest>,
    /// The moderator's model, and that of each seat without its own.
    pub model: Option<String>,
    pub format: Option<String>,
    pub rounds: Option<u32>,
    pub seed: Option<u32>,
    pub turn_tokens: Option<u32>,
    pub context: Option<u32>,
    /// A language's name or code.
    pub lang: Option<String>,
    /// In a dialogue: "participate" (the default), "observe", "moderate" or "questioner".
    pub role: Option<String>,
    /// Alone with the user: "spirit" (the default), "historical" or "timetravel".
    pub persona_mode: Option<String>,
    /// Alone with the user: the tag of a period.
    pub period: Option<String>,
    /// Whether the seats consult and keep notes. They do by default.
    pub remember: Option<bool>,
    /// Whether those notes go to a seat on a server. By default they do not.
    pub share_memory: Option<bool>,
    /// A folder in which the folder export is kept current.
    pub out: Option<String>,
}

impl SessionRequest {
    /// The note, if anything that the user says in it calls for that.
    fn care_note(&self) -> Option<&'static str> {
        let all = [&self.question].into_iter().chain(&self.about);
        let words = Vec::from_iter(all.map(String::as_str)).join("\n");
        care_note(self.kind.unwrap_or_default(), &words)
    }

    fn minding(&self, failure: Failure) -> Failure {
        Failure { care: failure.care.or(self.care_note()), ..failure }
    }
}

pub(super) fn tidy(given: Option<&str>) -> Option<String> {
    given.map(|given| text::plain(given).trim().to_owned()).filter(|given| !given.is_empty())
}

/// Reads a motion's sources, and returns where they lie.
fn take_sources(setup: &mut Setup, request: &SessionRequest) -> Result<Vec<PathBuf>> {
    let paths = documents::absolute_paths(request.sources.iter().flatten())?;
    if paths.is_empty() {
        return Ok(paths);
    }
    let gathered = documents::gather(&paths)?;
    let skips = documents::skip_notices(&documents::skipped(&gathered));
    if gathered.documents.iter().all(|document| text::words(&document.text).is_empty()) {
        let message = format!("the sources hold no text to argue from. {}", skips.join(" "));
        return Err(Failure::bad_input(message.trim_end()));
    }
    setup.unread = [documents::unread_notices(&gathered.documents), skips].concat();
    // The sides then quote the sources, and not their own works.
    setup.seats.iter_mut().for_each(|seat| seat.shelf = None);
    *setup = std::mem::take(setup).with_own(&Motion { has_sources: true });
    Ok(paths)
}

impl Planner<'_> {
    /// What `create_session` would make. No model is fetched or loaded.
    pub fn preview_session(&self, request: &SessionRequest) -> Result<Preview> {
        let mut setup = self.setup(request)?;
        let unknown = self.models.expect_support(&mut setup, request.context);
        let mut preview = self.preview_of(&setup, request.context);
        preview
            .notices
            .extend(unknown.iter().map(|model| format!("The estimate leaves out {model}.")));
        // A server's pace is not known until it has been asked.
        if preview.seats.iter().any(|seat| seat.server.is_some()) {
            preview.seconds = 0;
        }
        Ok(preview)
    }

    /// Stores a session that is ready to run. Its models are fetched if need be, and checked.
    pub fn create_session(&self, request: &SessionRequest, watch: Watch) -> Result<SessionView> {
        let (mut setup, context) = (self.setup(request)?, request.context);
        let sources =
            take_sources(&mut setup, request).map_err(|failure| request.minding(failure))?;
        let opened =
            self.models.open(&setup, context, watch).map_err(|failure| request.minding(failure))?;
        let at_risk = self.screen(&mut setup, watch)?;
        let mut store = || {
            // Someone at risk does not wait for a model to be checked and timed.
            let mut settings = match at_risk {
                Some(true) => conclave_record::Settings { context, ..Default::default() },
                _ => {
                    self.fit(&mut setup, context, &opened, watch)?;
                    settings(&setup, context, self.models.forecast(&setup, context).1)
                }
            };
            settings.sources.clone_from(&sources);
            settings.screened = at_risk == Some(false);
            if request.share_memory == Some(true) {
                share_memory(&mut settings, &setup.header());
            }
            let destination = destination(tidy(request.out.as_deref()).as_deref())?;
            let session = self.sessions.create(&setup, settings, destination)?;
            if at_risk == Some(true) {
                self.data.store(|store| store.append(&session, &care::alarm(&[]), &[]))?;
            }
            self.sessions.view(&session.id)
        };
        let care = (at_risk == Some(true)).then_some(care::NOTE);
        store().map_err(|failure| Failure { care, ..failure })
    }

    /// Screens what a conversation begins with. On a risk it gives the note and drops the sides.
    /// None leaves the screening to the run: the model cannot be asked now, or the run has to say where help is.
    fn screen(&self, setup: &mut Setup, watch: Watch) -> Result<Option<bool>> {
        let (kind, words, model) = (setup.kind, care::first_words(setup), &setup.moderator_model);
        let found = match care_note(kind, &words) {
            Some(_) => Ok(Risk::Found),
            None => Router::when_free(self.models, watch)
                .and_then(|mut router| voices::risk_in(&mut router, model, kind, &words)),
        };
        match found {
            Ok(Risk::Found) => {
                (watch.events)(Event::Care { text: care::NOTE.into() });
                let refused = |failure| Failure { care: Some(care::NOTE), ..failure };
                (kinds::protocol(kind).settle)(setup, true).map_err(refused).map(|()| Some(true))
            }
            Ok(Risk::None) => Ok(Some(false)),
            Ok(Risk::Possible) => Ok(None),
            Err(failure) if failure.code == Code::Stopped => Err(failure),
            Err(_shows_again_in_the_run) => Ok(None),
        }
    }

    /// Gives each seat the help that its model needs, and refuses what would not fit.
    pub(crate) fn fit(
        &self,
        setup: &mut Setup,
        context: Option<u32>,
        opened: &Opened,
        watch: Watch,
    ) -> Result<()> {
        self.models.support(setup, opened, watch)?;
        let (fit, _) = self.models.forecast(setup, context);
        setup.mode = if fit.fits { Mode::Teams } else { Mode::Subagent };
        opened.check_first_prompts(setup)
    }

    pub(crate) fn setup(&self, request: &SessionRequest) -> Result<Setup> {
        self.checked_setup(request).map_err(|failure| request.minding(failure))
    }

    fn checked_setup(&self, request: &SessionRequest) -> Result<Setup> {
        let kind = request.kind.unwrap_or_default();
        if !kind.is_conversation() {
            return Err(Failure::bad_input(format!(
                "a {kind} starts from documents, and not from a question"
            )));
        }
        let [format, role, mode] = [&request.format, &request.role, &request.persona_mode]
            .map(|name| tidy(name.as_deref()));
        let mut setup = Setup {
            kind,
            question: tidy(Some(&request.question)).unwrap_or_default(),
            about: tidy(request.about.as_deref()),
            asks: request.questions == Some(true),
            passage: tidy(request.passage.as_deref()),
            moderator_model: self.models.chosen(request.model.as_deref())?,
            format: format.map(|name| named("format", &name)).transpose()?,
            rounds: request.rounds.unwrap_or(Setup::DEFAULT_ROUNDS),
            lang: tidy(request.lang.as_deref()).map(|lang| text::one_line(&lang)),
            role: role.map_or(Ok(UserRole::default()), |name| named("role", &name))?,
            persona_mode: mode.map_or(Ok(PersonaMode::default()), |name| named("mode", &name))?,
            period: tidy(request.period.as_deref()),
            remember: request.remember.unwrap_or(true) && kinds::protocol(kind).remembers,
            seed: request.seed.unwrap_or_else(rand::random),
            turn_tokens: request.turn_tokens,
            ..Setup::default()
        };
        for wanted in &request.seats {
            let seat = self.next_seat(&setup, wanted)?;
            setup.seats.push(seat);
        }
        kinds::check(&setup)?;
        if kind != Kind::Motion && request.sources.iter().flatten().next().is_some() {
            return Err(Failure::bad_input("of the conversations, only a motion takes sources"));
        }
        setup.lang = setup.lang.take().or_else(|| setup.spoken_language());
        (kinds::protocol(kind).settle)(&mut setup, request.care_note().is_some())?;
        Ok(setup)
    }

    fn next_seat(&self, setup: &Setup, wanted: &SeatRequest) -> Result<Seat> {
        let name = wanted.persona.trim();
        let side = kinds::protocol(setup.kind).advocates.get(setup.seats.len());
        let side = side.filter(|_| name.eq_ignore_ascii_case(ADVOCATE.0));
        let id = if side.is_some() { ADVOCATE.0.into() } else { self.personas.id_of(name)? };
        let persona = self.personas.read(&id)?;
        let own = wanted.model.as_deref().map(|own| self.models.reference(own)).transpose()?;
        let mut seat = Seat {
            notes: if setup.remember { self.personas.notes_to_consult(&id)? } else { Vec::new() },
            shelf: (!self.personas.shelf_files(&id).is_empty()).then(|| id.clone()),
            ..Seat::new(&id, persona, own.as_ref().unwrap_or(&setup.moderator_model))
        };
        if let Some(&(id, name)) = side {
            (seat.id, seat.name) = (id.into(), name.into());
        }
        Ok(seat)
    }
}
