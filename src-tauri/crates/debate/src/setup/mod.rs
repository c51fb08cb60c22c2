//! What a session starts from. It is stored, so fields are added with defaults, and any other change
//! takes a migration.

mod load;

use conclave_personas::{Persona, Profile};
use conclave_record::{Clarification, Failure, Format, Header, Kind, Mode, Note, Result, UserRole};
use conclave_text as text;
pub use load::Load;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use strum::VariantArray;
use ts_rs::TS;

/// Of the question, the situation, a passage, an answer and each word of the user in a dialogue.
pub const MOST_TEXT_CHARS: usize = 8_000;

const LANGUAGES: &str = "ar Arabic,cs Czech,da Danish,de German,el Greek,es Spanish,fa Persian,fi Finnish,fr French,he Hebrew,\
    hi Hindi,hu Hungarian,id Indonesian,it Italian,ja Japanese,ko Korean,nl Dutch,no Norwegian,pl Polish,\
    pt Portuguese,ro Romanian,ru Russian,sv Swedish,th Thai,tr Turkish,uk Ukrainian,vi Vietnamese,zh Chinese,zh Mandarin,\
    und the language of the question";
/// The code for a language that is not English, and cannot be told.
const UNNAMED: &str = "und";

/// Of the protocols. The default is the current one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(pub u32);

impl Version {
    /// Raised whenever the steps that a log leads to change.
    pub const CURRENT: Self = Self(11);
}

impl Default for Version {
    fn default() -> Self {
        Self::CURRENT
    }
}

/// What a persona knows of its own situation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum PersonaMode {
    #[default]
    Spirit,
    Historical,
    Timetravel,
}

serde_plain::derive_display_from_serialize!(PersonaMode);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub id: String,
    pub name: String,
    pub persona: Persona,
    pub model: String,
    /// Whether its model can do without given first words, and can follow longer tasks.
    pub capable: bool,
    /// Whether in a conversation it is given its whole persona, and not only the card. In a review, it
    /// then picks its own passages to object to.
    #[serde(default)]
    pub whole: bool,
    /// Whether it hears whole turns, and chooses its own ideas.
    pub unguided: bool,
    /// The id of its persona, if that has texts on its shelf.
    pub shelf: Option<String>,
    pub notes: Vec<Note>,
    /// Its own, from a design debate's config.
    pub temperature: Option<f32>,
}

impl Seat {
    /// With all of the scaffolding, and no shelf or notes.
    pub fn new(id: &str, persona: Persona, model: &str) -> Self {
        Self {
            id: id.into(),
            name: persona.short_name().into(),
            persona,
            model: model.into(),
            capable: false,
            whole: false,
            unguided: false,
            shelf: None,
            notes: Vec::new(),
            temperature: None,
        }
    }

    /// One that is only a name.
    pub fn bare(id: &str, name: &str, model: &str) -> Self {
        let profile = Profile { name: name.into(), short_name: name.into(), ..Profile::default() };
        let persona = Persona { id: id.into(), profile, card: String::new(), sections: Vec::new() };
        Self::new(id, persona, model)
    }
}

/// One of the user's documents.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkFile {
    pub name: String,
    pub text: String,
    /// Where each page, row or heading begins. With none, lines are cited.
    pub landmarks: Vec<(usize, String)>,
}

impl WorkFile {
    pub(crate) fn place(&self, offset: usize) -> String {
        let passed = self.landmarks.partition_point(|landmark| landmark.0 <= offset);
        match self.landmarks[..passed].last() {
            Some((_, place)) => place.clone(),
            None if self.landmarks.is_empty() => {
                format!("line {}", 1 + self.text[..offset].matches('\n').count())
            }
            None => "at the start".into(),
        }
    }

    pub(crate) fn extension(&self) -> String {
        self.name.rsplit_once('.').map_or("", |parts| parts.1).to_lowercase()
    }

    pub(crate) fn is_prose(&self) -> bool {
        const PROSE: [&str; 7] = ["", "md", "markdown", "mdx", "txt", "rst", "adoc"];
        PROSE.contains(&&*self.extension()) || !self.landmarks.is_empty()
    }
}

/// The first entry of a log: a snapshot, so that later edits to a persona change no session.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub version: Version,
    pub kind: Kind,
    pub question: String,
    pub about: Option<String>,
    pub clarifications: Vec<Clarification>,
    pub passage: Option<String>,
    /// None for a motion, and for a dialogue that flows freely.
    pub format: Option<Format>,
    pub format_because: Option<String>,
    pub rounds: u32,
    /// As the user gave it. None is English.
    pub lang: Option<String>,
    pub role: UserRole,
    pub persona_mode: PersonaMode,
    pub period: Option<String>,
    pub mode: Mode,
    pub remember: bool,
    /// As they were named. In a trial or a motion: for, against, judge.
    pub seats: Vec<Seat>,
    pub moderator_model: String,
    /// Whether in a conversation that model needs less than full support.
    #[serde(default)]
    pub capable_moderator: bool,
    pub seed: u32,
    pub turn_tokens: Option<u32>,
    /// Whether the user is invited to correct what a session starts from.
    pub asks: bool,
    /// What the user should know of how the input was read.
    pub notices: Vec<String>,
    /// Sentences on the files that were skipped, and on what the text of the others leaves out.
    #[serde(default)]
    pub unread: Vec<String>,
    /// What only its kind needs, in a type from that kind's folder.
    pub own: serde_json::Value,
}

impl Setup {
    /// Of a conversation.
    pub const DEFAULT_ROUNDS: u32 = 3;

    /// None if it is not of this type.
    pub fn own<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.own).ok()
    }

    pub fn with_own(self, own: &impl Serialize) -> Self {
        Self { own: serde_json::to_value(own).expect("plain data"), ..self }
    }

    /// What a reader of the stored session will find of it.
    pub fn header(&self) -> Header {
        serde_json::to_value(self).and_then(Header::deserialize).expect("a setup holds a header")
    }

    /// Everything that the user said before the start.
    pub fn own_words(&self) -> Vec<&str> {
        let answers = self.clarifications.iter().map(|item| &item.answer);
        let parts = [&self.question].into_iter().chain(&self.about).chain(answers);
        parts.map(String::as_str).collect()
    }

    /// The same as one text.
    pub fn situation(&self) -> String {
        self.own_words().join(" ")
    }

    /// The code of the language that the user wrote in. None for English.
    pub fn spoken_language(&self) -> Option<String> {
        let situation = self.situation();
        let name = text::foreign_language(&situation)?;
        let mut codes = LANGUAGES.split(',');
        let code = name.and_then(|name| codes.find_map(|pair| pair.strip_suffix(name)));
        Some(code.map_or(UNNAMED, str::trim).into())
    }

    /// What to call its language in a prompt. None for English.
    pub(crate) fn language(&self) -> Option<String> {
        let lang = self.lang.as_deref()?;
        let code = lang.split(['-', '_']).next().unwrap_or(lang).to_lowercase();
        let known =
            LANGUAGES.split(',').find_map(|pair| pair.strip_prefix(&code)?.strip_prefix(' '));
        (code != "en" && code != "english").then(|| known.unwrap_or(lang).to_owned())
    }

    /// None is the moderator.
    pub(crate) fn model_of(&self, seat: Option<usize>) -> String {
        seat.map_or(&self.moderator_model, |seat| &self.seats[seat].model).clone()
    }

    /// None is the moderator, who is as free as any seat that has its model.
    pub(crate) fn is_unguided(&self, seat: Option<usize>) -> bool {
        let model = self.model_of(seat);
        self.seats.iter().any(|seat| seat.unguided && seat.model == model)
    }
}

pub(crate) fn refuse<T>(why: impl std::fmt::Display) -> Result<T> {
    Err(Failure::bad_input(why))
}
