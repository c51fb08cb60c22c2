//! The rules that a session has to meet before it starts, and the choice of its format.

use crate::{Format, Kind, PersonaMode, Setup, UserRole, intake, text};

pub const MOST_ROUNDS: u32 = 12;
/// Of the question, the situation, a passage, an answer and each word of the user in a dialogue.
pub const MOST_TEXT_CHARS: usize = 8_000;
pub const MOST_PROBLEM_CHARS: usize = 100_000;
pub const MOST_DESIGN_ROUNDS: u32 = 30;
/// Given in advance. Every seat has all of them before it.
const MOST_ANSWERS: usize = 200;
const LEAST_TURN_TOKENS: u32 = 8;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EntryError(String);

macro_rules! refuse {
    ($($message:tt)*) => { return Err(EntryError(format!($($message)*))) };
}

impl Setup {
    pub fn check(&self) -> Result<(), EntryError> {
        self.check_texts()?;
        self.check_seats()?;
        self.check_format()?;
        let most = if self.kind == Kind::Debate { MOST_DESIGN_ROUNDS } else { MOST_ROUNDS };
        if !(1..=most).contains(&self.rounds) {
            refuse!("the number of rounds has to be from 1 to {most}");
        }
        if self.turn_tokens.is_some_and(|tokens| tokens < LEAST_TURN_TOKENS) {
            refuse!("a turn needs at least {LEAST_TURN_TOKENS} tokens");
        }
        if self.seats.len() > 1
            && (self.persona_mode != PersonaMode::Spirit || self.period.is_some())
        {
            refuse!(
                "a mode or a period is for a talk with one persona; in a group every persona is in spirit mode"
            );
        }
        if let (Some(period), [seat]) = (&self.period, &self.seats[..]) {
            let tags: Vec<_> =
                seat.persona.profile.periods.iter().map(|period| period.tag.as_str()).collect();
            if !tags.iter().any(|tag| tag.eq_ignore_ascii_case(period)) {
                let known = if tags.is_empty() { "none".to_owned() } else { tags.join(", ") };
                refuse!("{} has no period {period:?}. Its periods: {known}", seat.name());
            }
        }
        Ok(())
    }

    /// The seat with this id or name, in any case. In a design debate, "judge" is always the judge.
    pub fn seat_named(&self, name: &str) -> Option<usize> {
        let is = |known: &str| known.eq_ignore_ascii_case(name.trim());
        let by_id = self.seats.iter().position(|seat| is(&seat.id));
        let judge = || (self.kind == Kind::Debate && is("judge")).then(|| self.seats.len() - 1);
        by_id.or_else(|| self.seats.iter().position(|seat| is(seat.name()))).or_else(judge)
    }

    /// Everything that the user said before the start, as one text.
    pub fn situation(&self) -> String {
        let answers = self.clarifications.iter().map(|item| &item.answer);
        let parts: Vec<_> = [&self.question]
            .into_iter()
            .chain(&self.about)
            .chain(answers)
            .map(String::as_str)
            .collect();
        parts.join(" ")
    }

    /// For a user who may be at risk. A session that is nothing but its sides is refused.
    pub fn drop_sides(&mut self) -> Result<(), EntryError> {
        if self.kind == Kind::Motion || self.format == Some(Format::Trial) {
            refuse!("nobody will be set to argue for this");
        }
        self.format = (self.kind == Kind::Encounter).then_some(Format::Bohm);
        self.format_because = self.format.map(|_| "this needs no sides and no winner".into());
        Ok(())
    }

    fn check_texts(&self) -> Result<(), EntryError> {
        if self.clarifications.len() > MOST_ANSWERS {
            refuse!(
                "there are {} answers, and the limit is {MOST_ANSWERS}",
                self.clarifications.len()
            );
        }
        let answers = self
            .clarifications
            .iter()
            .flat_map(|item| [&item.question, &item.answer].map(|text| ("answer", Some(text))));
        let texts = [
            (if self.kind == Kind::Debate { "problem" } else { "question" }, Some(&self.question)),
            ("situation", self.about.as_ref()),
            ("passage", self.passage.as_ref()),
        ];
        for (name, text) in texts.into_iter().chain(answers) {
            let length = text.map_or(0, |text| text.chars().count());
            let most = if name == "problem" { MOST_PROBLEM_CHARS } else { MOST_TEXT_CHARS };
            if length > most {
                refuse!("the {name} has {length} characters, and the limit is {most}");
            }
        }
        if self
            .lang
            .as_ref()
            .is_some_and(|lang| lang.chars().count() > 40 || !lang.contains(char::is_alphabetic))
        {
            refuse!("the language has to be a name or a code, such as French or fr");
        }
        match self.kind {
            Kind::Debate if text::words(&self.question).is_empty() => {
                refuse!("the problem is empty. Describe what is to be designed")
            }
            Kind::Motion if self.question.is_empty() => {
                refuse!("the motion is empty. State what is to be debated")
            }
            Kind::Encounter if self.question.is_empty() => {
                refuse!(
                    "the question is empty. Ask about something in your own life, and describe your situation"
                )
            }
            Kind::Encounter if !intake::is_anchored(&self.question, self.about.as_deref()) => {
                refuse!(
                    "the question is abstract, and an encounter works on your own life. Describe your situation (--about), or hold a motion"
                )
            }
            _ => Ok(()),
        }
    }

    fn check_seats(&self) -> Result<(), EntryError> {
        let count = self.seats.len();
        match (self.kind, count) {
            (Kind::Encounter, 1) => refuse!(
                "an encounter needs two or three personas. For one, hold a live dialogue (conclave talk)"
            ),
            (Kind::Encounter, 0 | 4..) => {
                refuse!("an encounter needs two or three personas, not {count}")
            }
            (Kind::Dialogue, 0 | 6..) => {
                refuse!("a dialogue needs one to five personas, not {count}")
            }
            (Kind::Motion, 0 | 1 | 4..) => {
                refuse!("a motion needs one seat for, one against and at most one judge")
            }
            _ => {}
        }
        for (index, seat) in self.seats.iter().enumerate() {
            if let Some(twin) = self.seats[..index].iter().find(|other| {
                other.id == seat.id || (other.name() == seat.name() && self.kind != Kind::Debate)
            }) {
                refuse!("{} is named twice, and can take only one seat", twin.name());
            }
        }
        Ok(())
    }

    fn check_format(&self) -> Result<(), EntryError> {
        let (Some(format), count) = (self.format, self.seats.len()) else { return Ok(()) };
        let name = format.name();
        if self.kind == Kind::Motion {
            refuse!("a motion has its own order, and takes no format");
        }
        if !format.seats().contains(&count) {
            let fit: Vec<_> = Format::ALL
                .into_iter()
                .filter(|format| format.seats().contains(&count))
                .map(Format::name)
                .collect();
            let fit = if fit.is_empty() { "none".to_owned() } else { fit.join(", ") };
            refuse!("the {name} format does not fit {count} seats. Those that do: {fit}");
        }
        if format == Format::Commentary && self.passage.is_none() {
            refuse!("a commentary needs a passage to read");
        }
        if self.kind == Kind::Dialogue
            && (self.question.is_empty()
                || matches!(self.role, UserRole::Moderate | UserRole::Questioner))
        {
            refuse!(
                "the {name} format sets its own order, so it needs a question and the role participate or observe"
            );
        }
        Ok(())
    }
}

const YES_NO: [&str; 16] = [
    "should", "shall", "is", "are", "am", "was", "do", "does", "did", "can", "could", "would",
    "will", "must", "ought", "have",
];

/// The last sentence of a question that can be answered with yes or no.
pub(crate) fn yes_no_sentence(question: &str) -> Option<&str> {
    let last = *text::sentences(question).last()?;
    let opens = text::words(last).first().is_some_and(|word| YES_NO.contains(&word.as_str()));
    (opens && !text::mentions(last, &["or"])).then_some(last.trim())
}

/// The format for an encounter that names none, and the reason. It is never a trial, since that
/// orders a seat to urge an act on the user.
pub fn choose_format(setup: &Setup) -> (Format, &'static str) {
    const SCENE: [&str; 10] = [
        "yesterday",
        "last night",
        "last week",
        "this morning",
        "today",
        "tonight",
        "tomorrow",
        "told me",
        "said to me",
        "walked",
    ];
    let seats = &setup.seats;
    let last = text::sentences(&setup.question).pop().unwrap_or_default();
    let asks = last.contains(['?', '？']);
    let open = text::mentions(last, &["how", "why", "what"]);
    let decides = yes_no_sentence(&setup.question).is_some();
    let is_scene = text::mentions(&setup.question, &SCENE)
        || (!asks && text::words(&setup.question).len() > 12);
    if setup.passage.is_some() {
        (Format::Commentary, "you brought a passage")
    } else if is_scene && !decides {
        (Format::Peripatetic, "you described a scene")
    } else if matches!(&seats[..], [a, b] if a.persona.opposes(&b.persona)) {
        if text::mentions(last, &["believe", "think", "right", "wrong", "true"]) {
            (Format::Socratic, "the two thinkers are opposed, and there is a belief to test")
        } else {
            (Format::Dialectic, "the two thinkers are opposed")
        }
    } else if asks && open {
        (Format::Bohm, "the question is an open one")
    } else if decides {
        (Format::Symposium, "this is a decision, on which each can say what they think")
    } else {
        (Format::Symposium, "the theme is broad enough for a speech from each")
    }
}

/// What to call a language in a prompt. None for English.
pub fn language_name(lang: &str) -> Option<String> {
    const NAMES: &str = "ar Arabic,cs Czech,da Danish,de German,el Greek,es Spanish,fa Persian,fi Finnish,fr French,he Hebrew,\
        hi Hindi,hu Hungarian,id Indonesian,it Italian,ja Japanese,ko Korean,nl Dutch,no Norwegian,pl Polish,\
        pt Portuguese,ro Romanian,ru Russian,sv Swedish,th Thai,tr Turkish,uk Ukrainian,vi Vietnamese,zh Chinese";
    let code = lang.split(['-', '_']).next().unwrap_or(lang).to_lowercase();
    let known = NAMES.split(',').find_map(|pair| pair.strip_prefix(&code)?.strip_prefix(' '));
    (code != "en" && code != "english").then(|| known.unwrap_or(lang).to_owned())
}
