//! From a request to a stored session. Nothing is fetched or written until the request is sound.

use std::{collections::HashMap, path::Path};

use conclave_debate::{self as debate, Clarification, Format, Kind, Mode, Seat, Setup, care, text};
use conclave_store::{Session, State};
use serde::de::DeserializeOwned;

use crate::{
    App, Failure, FormatView, Intake, Result, SessionRequest, SessionView, Watch, care_note,
    export::Destination,
    home, local,
    personas::ADVOCATE,
    planned::Models,
    remote,
    run::{self, Settings},
    servers,
};

pub const DEFAULT_ROUNDS: u32 = 3;

fn tidy(given: Option<&str>) -> Option<String> {
    given.map(|given| text::plain(given).trim().to_owned()).filter(|given| !given.is_empty())
}

/// One of an enum's variants, by the name that it is stored under.
fn named<T: DeserializeOwned>(
    kind: &str,
    given: Option<&str>,
    names: &[&str],
) -> Result<Option<T>> {
    let parse = |name: String| {
        let known = names.iter().find(|known| known.eq_ignore_ascii_case(&name));
        known
            .and_then(|&known| serde_json::from_value(known.into()).ok())
            .ok_or_else(|| Failure::unknown(kind, &name, names))
    };
    tidy(given).map(parse).transpose()
}

impl App {
    pub fn formats(&self) -> Vec<FormatView> {
        let view = |format: Format| FormatView {
            name: format.name().into(),
            line: format.line().into(),
            least_seats: *format.seats().start() as u32,
            most_seats: *format.seats().end() as u32,
        };
        Format::ALL.map(view).into()
    }

    pub fn intake(&self, question: &str, about: Option<&str>) -> Intake {
        let situation = format!("{question}\n{}", about.unwrap_or_default());
        let personas = self.readable_personas();
        let themes: Vec<_> = personas
            .iter()
            .map(|persona| {
                format!("{}. {}", persona.profile.themes.join(", "), persona.profile.line)
            })
            .collect();
        let fit = self.likeness(std::slice::from_ref(&situation), &themes).rows.concat();
        let care = care_note(Kind::Encounter, &situation);
        Intake {
            care: care.map(str::to_owned),
            anchored: debate::is_anchored(question, about),
            questions: debate::questions_to_ask(&situation)
                .into_iter()
                .filter(|_| care.is_none())
                .map(str::to_owned)
                .collect(),
            suggested: debate::suggest(&personas, &fit)
                .into_iter()
                .map(|at| self.persona_view(&personas[at].id))
                .collect(),
        }
    }

    /// Whether the user may be at risk, and should be asked nothing more before the start. It refuses
    /// what `create_session` would, as far as that shows before the models are fitted.
    pub fn screen_request(&self, request: &SessionRequest, watch: Watch) -> Result<bool> {
        let mut setup = self.setup(request)?;
        self.open_models(&setup, request.context, watch)?;
        Ok(self.screen_setup(&mut setup, watch)? == Some(true))
    }

    /// Stores a session that is ready to run. Its models are fetched if need be, and checked.
    pub fn create_session(&self, request: &SessionRequest, watch: Watch) -> Result<SessionView> {
        let (mut setup, context) = (self.setup(request)?, request.context);
        let models = self
            .open_models(&setup, context, watch)
            .map_err(|failure| failure.minding(setup.kind, &request.words()))?;
        let at_risk = self.screen_setup(&mut setup, watch)?;
        let store = || {
            let mut settings = Settings { context, ..Settings::default() };
            // Someone at risk does not wait for a model to be checked and timed.
            if at_risk != Some(true) {
                self.fit(&mut setup, context, &models, watch)?;
                settings = self.conversation_settings(&setup, context);
            }
            let out = tidy(request.out.as_deref());
            let out = out.map(|out| home::absolute(Path::new(&out))).transpose()?;
            settings.screened = at_risk == Some(false);
            if request.share_memory == Some(true) {
                settings.share_memory(&setup);
            }
            let id = self.store_session(setup, settings, out.map(Destination::Inside))?;
            if at_risk == Some(true) {
                let session = self.find_session(&id)?;
                self.store(|store| store.append(&session, &care::alarm(&[]), &[]))?;
            }
            self.session(&id)
        };
        let care = (at_risk == Some(true)).then_some(care::NOTE);
        store().map_err(|failure| Failure { care, ..failure })
    }

    /// Gives each seat the help that its model needs, and refuses what would not fit.
    pub(crate) fn fit(
        &self,
        setup: &mut Setup,
        context: Option<u32>,
        models: &Models,
        watch: Watch,
    ) -> Result<()> {
        for seat in &mut setup.seats {
            let context = match models.files.get(&seat.model) {
                Some(file) => local::context_of(file, context),
                None => remote::context_of(&models.served[&seat.model], context),
            };
            self.scaffolding(&seat.model, models, watch)?.give_within(seat, context);
        }
        let (fit, _) = self.forecast(setup, &crate::estimate::conversation(setup), context);
        setup.mode = if fit.fits { Mode::Teams } else { Mode::Subagent };
        check_first_prompts(setup, context, models)
    }

    pub(crate) fn open_models(
        &self,
        setup: &Setup,
        context: Option<u32>,
        watch: Watch,
    ) -> Result<Models> {
        run::check_context(context)?;
        let mut models: Vec<_> =
            setup.seats.iter().map(|seat| &seat.model).chain([&setup.moderator_model]).collect();
        // Servers and files first: a fault in one shows before anything is downloaded.
        models.sort_by_key(|&model| {
            (servers::split(model).is_none(), !Path::new(model).is_absolute(), model)
        });
        models.dedup();
        let (mut files, mut served) = (HashMap::new(), HashMap::new());
        for model in models {
            match self.served(model, watch)? {
                Some(on_server) => drop(served.insert(model.clone(), on_server)),
                None => drop(files.insert(model.clone(), self.open_model(model, watch)?)),
            }
        }
        let contexts = files.values().map(|file| local::context_of(file, context));
        let contexts = contexts.chain(served.values().map(|one| remote::context_of(one, context)));
        Ok(Models { context: contexts.min().unwrap_or(0), files, served })
    }

    pub(crate) fn store_session(
        &self,
        setup: Setup,
        settings: Settings,
        destination: Option<Destination>,
    ) -> Result<String> {
        let settings = Settings { thinking: self.thinks(), ..settings };
        let mut session = new_session(setup, &settings)?;
        let make = |destination| self.make_folder(destination, &session.created_at, &session.setup);
        session.settings =
            Settings { out: destination.map(make).transpose()?, ..settings }.to_json()?;
        self.store(|store| store.create(&session))?;
        Ok(session.id)
    }

    pub(crate) fn setup(&self, request: &SessionRequest) -> Result<Setup> {
        let kind =
            named("kind of debate", request.kind.as_deref(), &["encounter", "dialogue", "motion"])?
                .unwrap_or_default();
        self.setup_of(kind, request).map_err(|failure| failure.minding(kind, &request.words()))
    }

    fn setup_of(&self, kind: Kind, request: &SessionRequest) -> Result<Setup> {
        let answered = |given: &crate::Answer| {
            Some(Clarification {
                question: tidy(Some(&given.question))?,
                answer: tidy(Some(&given.answer))?,
            })
        };
        let remember = request.remember.unwrap_or(true) && kind != Kind::Motion;
        let model = self.chosen_model(request.model.as_deref())?;
        let mut setup = Setup {
            version: debate::PROTOCOL_VERSION,
            kind,
            question: tidy(Some(&request.question)).unwrap_or_default(),
            about: tidy(request.about.as_deref()),
            clarifications: request.answers.iter().flatten().filter_map(answered).collect(),
            passage: tidy(request.passage.as_deref()),
            format: named("format", request.format.as_deref(), &Format::ALL.map(Format::name))?,
            format_because: None,
            rounds: request.rounds.unwrap_or(DEFAULT_ROUNDS),
            lang: tidy(request.lang.as_deref()).map(|lang| text::one_line(&lang)),
            role: named(
                "role",
                request.role.as_deref(),
                &["participate", "observe", "moderate", "questioner"],
            )?
            .unwrap_or_default(),
            persona_mode: named(
                "mode",
                request.persona_mode.as_deref(),
                &["spirit", "historical", "timetravel"],
            )?
            .unwrap_or_default(),
            period: tidy(request.period.as_deref()),
            mode: Mode::Teams,
            remember,
            seats: self.seats(request, kind, &model, remember)?,
            moderator_model: model,
            seed: request.seed.unwrap_or_else(rand::random),
            turn_tokens: request.turn_tokens,
            ..Setup::default()
        };
        setup.check().map_err(Failure::bad_input)?;
        if care_note(kind, &request.words()).is_some() {
            setup.drop_sides().map_err(Failure::bad_input)?;
        } else if kind == Kind::Encounter && setup.format.is_none() {
            let (format, because) = debate::choose_format(&setup);
            (setup.format, setup.format_because) = (Some(format), Some(because.to_owned()));
        }
        Ok(setup)
    }

    fn seats(
        &self,
        request: &SessionRequest,
        kind: Kind,
        model: &str,
        remember: bool,
    ) -> Result<Vec<Seat>> {
        let mut seats = Vec::new();
        for (index, wanted) in request.seats.iter().enumerate() {
            let name = wanted.persona.trim();
            let side = ["for", "against"]
                .get(index)
                .filter(|_| kind == Kind::Motion && name.eq_ignore_ascii_case(ADVOCATE.0));
            let mut persona = self.read_persona(&if side.is_some() {
                ADVOCATE.0.into()
            } else {
                self.persona_id(name)?
            })?;
            if side.is_some() {
                persona.profile.short_name = ["Proposer", "Opposer"][index].into();
            }
            let id = side.map_or(persona.id.clone(), |side| (*side).into());
            let own = wanted.model.as_deref().map(|own| self.model_reference(own)).transpose()?;
            seats.push(Seat {
                has_shelf: !self.shelf_files(&persona.id).is_empty(),
                notes: if remember { self.notes_to_consult(&persona.id)? } else { Vec::new() },
                ..Seat::new(&id, persona, own.as_deref().unwrap_or(model))
            });
        }
        Ok(seats)
    }
}

pub fn new_session(setup: Setup, settings: &Settings) -> Result<Session> {
    Ok(Session {
        id: format!("{:010x}", rand::random::<u64>() >> 24),
        created_at: jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(),
        title: crate::sessions::title(&setup),
        state: State::Paused,
        detail: None,
        draft: None,
        settings: settings.to_json()?,
        setup,
    })
}

/// Refuses a session in which the very first turns could not be spoken.
pub fn check_first_prompts(setup: &Setup, context: Option<u32>, models: &Models) -> Result<()> {
    for speech in debate::first_speeches(setup) {
        let prompt = match models.files.get(&speech.model) {
            Some(file) => local::prompt(file, &speech.messages, &speech.opening, context)
                .map_err(|cause| Failure::of_model(&speech.model, cause))?,
            None => remote::prompt(&models.served[&speech.model], &speech, context)?,
        };
        run::overflow(&speech, &prompt)?;
    }
    Ok(())
}
