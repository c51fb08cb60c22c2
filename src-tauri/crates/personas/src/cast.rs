//! A cast of reviewers, from the texts of its folder.

mod adversary;
mod entries;
mod form;
mod profile;
mod roster;
mod tensions;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use conclave_text as text;
pub use form::{CastForm, VoiceField, VoiceForm};
use profile::Profile;
use ts_rs::TS;

const ROSTER: &str = "characters.md";
const TENSIONS: &str = "tensions.md";
const CLAIMS: &str = "project-under-review.md";
const FEWEST_VOICES: usize = 2;
const MOST_VOICES: usize = 8;
const MOST_FILE_BYTES: usize = 100_000;
const MOST_ID_CHARS: usize = 40;
/// The speakers that every session has.
const RESERVED_IDS: [&str; 2] = ["moderator", "user"];
const ADVERSARY: &str = include_str!("../../../../personas/casts/adversary.md");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Voice {
    /// Unique in its cast, and safe as a file name.
    pub id: String,
    pub name: String,
    pub role: String,
    /// Plain "Label: text" paragraphs. No other voice may see this or the fields drawn from it.
    pub profile: String,
    /// The start of the profile, where that has no such field.
    pub lens: String,
    pub questions: Vec<String>,
    /// The quoted search phrases under Research.
    pub queries: Vec<String>,
    /// The kinds of research that need the internet or a history, such as `research:public`.
    pub online: Vec<String>,
    pub adversary: bool,
}

/// An expected clash. The sides are places in [`Cast::voices`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Tension {
    /// `None` stands for all the others.
    pub a: Option<usize>,
    pub b: usize,
    pub why: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    /// Empty when the roster has no heading.
    pub title: String,
    pub voices: Vec<Voice>,
    /// Those of all against one come first.
    pub tensions: Vec<Tension>,
    /// What the work rests on, in the Markdown of its author.
    pub claims: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {message}", .line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct CastError {
    file: String,
    line: Option<usize>,
    message: String,
}

impl CastError {
    fn new(file: &str, line: impl Into<Option<usize>>, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: line.into(), message: message.into() }
    }
}

impl Cast {
    /// Takes each file's name, in any case, and its text.
    pub fn parse(files: &[(String, String)]) -> Result<Self, CastError> {
        let folder = Folder(files);
        let roster = folder.read(ROSTER)?.ok_or_else(|| {
            CastError::new(ROSTER, None, "there is no such file; a cast lists its voices in it")
        })?;
        let roster = roster::parse(roster, &folder);
        let mut cast = Self { title: roster.title, ..Self::default() };
        let count = roster.entries.len();
        if !(FEWEST_VOICES..=MOST_VOICES).contains(&count) {
            let count = if count > MOST_VOICES { "more".to_owned() } else { count.to_string() };
            let message = format!(
                "a cast has {FEWEST_VOICES} to {MOST_VOICES} voices, and this one lists {count}; \
                 give each a line such as \"- Name: role (name.md)\""
            );
            let line = roster.entries.get(MOST_VOICES).map(|entry| entry.line);
            return Err(CastError::new(ROSTER, line, message));
        }
        let mut profiles = Vec::new();
        for entry in &roster.entries {
            let refuse = |message| CastError::new(ROSTER, entry.line, message);
            let file = &entry.file;
            let source = folder.read(file)?.ok_or_else(|| {
                refuse(format!("the voice file {file} is missing; add it or remove this line"))
            })?;
            let profile = Profile::parse(source);
            let mut voice = profile.voice(&entry.name, &entry.role, stem(file));
            if voice.profile.is_empty() {
                let message = "the profile is empty; say who this voice is and what it looks for";
                return Err(CastError::new(file, None, message));
            }
            if let Some(twin) = cast.place_of(&voice.name) {
                let (name, first) = (voice.name, roster.entries[twin].line);
                return Err(refuse(format!("the name {name} is already used on line {first}")));
            }
            voice.id = cast.free_id(stem(file));
            cast.voices.push(voice);
            profiles.push(profile);
        }
        for (place, profile) in profiles.iter().enumerate() {
            cast.voices[place].adversary =
                adversary::is_declared(&cast.voices, place, profile, &roster.prose);
        }
        cast.tensions =
            Self::parse_tensions(folder.read(TENSIONS)?.unwrap_or_default(), &cast.voices)?;
        cast.claims = folder.read(CLAIMS)?.and_then(claims);
        Ok(cast)
    }

    /// Reads entries such as "A vs B — why", and passes over the prose around them.
    pub fn parse_tensions(text: &str, voices: &[Voice]) -> Result<Vec<Tension>, CastError> {
        tensions::parse(bounded(TENSIONS, text)?, voices)
    }

    pub fn has_adversary(&self) -> bool {
        self.voices.iter().any(|voice| voice.adversary)
    }

    /// Leaves only the voices at these places, and the tensions among them.
    pub fn keep(&mut self, places: &[usize]) {
        let kept: Vec<_> = (0..self.voices.len()).filter(|at| places.contains(at)).collect();
        let now = |voice: usize| kept.iter().position(|&at| at == voice);
        let among = |Tension { a, b, why }: Tension| {
            Some(Tension { a: a.map_or(Some(None), |a| now(a).map(Some))?, b: now(b)?, why })
        };
        self.tensions = self.tensions.drain(..).filter_map(among).collect();
        self.voices = kept.iter().map(|&at| self.voices[at].clone()).collect();
    }

    /// Adds a voice that attacks the premise of any work, and sets all the others against it.
    pub fn add_adversary(&mut self) {
        let voice = Profile::parse(ADVERSARY).voice("", "", "");
        let name = text::numbered(&voice.name, ' ', |name| self.place_of(name).is_some());
        let why = "Is the basic idea sound? Settle that before anything else.".to_owned();
        self.tensions.insert(0, Tension { a: None, b: self.voices.len(), why });
        self.voices.push(Voice { id: self.free_id(&name), name, adversary: true, ..voice });
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.voices.iter().position(|voice| key(&voice.name) == key(name))
    }

    fn free_id(&self, stem: &str) -> String {
        free_id(stem, |id| self.voices.iter().any(|voice| voice.id == id))
    }
}

fn free_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = stem.to_lowercase();
    let parts = stem.split(|c: char| !c.is_alphanumeric() && c != '_');
    let id = parts.filter(|part| !part.is_empty()).join("-");
    let id: String = id.chars().take(MOST_ID_CHARS).collect();
    let id = if id.is_empty() { "voice" } else { &id };
    text::numbered(id, '-', |id| RESERVED_IDS.contains(&id) || is_taken(id))
}

struct Folder<'a>(&'a [(String, String)]);

impl<'a> Folder<'a> {
    /// The file of that name, or else one whose name differs only in case, spacing or ending.
    fn find(&self, name: &str) -> Option<&'a (String, String)> {
        let alike = |file: &str| roster::is_file(file) && key(stem(file)) == key(stem(name));
        let exact = self.0.iter().find(|(file, _)| file == name);
        exact.or_else(|| self.0.iter().find(|(file, _)| alike(file)))
    }

    fn read(&self, name: &str) -> Result<Option<&'a str>, CastError> {
        self.find(name).map(|(file, text)| bounded(file, text)).transpose()
    }
}

fn bounded<'a>(file: &str, text: &'a str) -> Result<&'a str, CastError> {
    if text.len() > MOST_FILE_BYTES {
        let message = format!("it is longer than {MOST_FILE_BYTES} bytes");
        return Err(CastError::new(file, None, message));
    }
    Ok(text)
}

fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A name without case, spaces, punctuation or a leading "the".
fn key(name: &str) -> String {
    let name = name.trim().to_lowercase();
    name.trim_start_matches("the ").chars().filter(|c| c.is_alphanumeric()).collect()
}

fn claims(source: &str) -> Option<String> {
    let source = text::plain(source);
    let (_, body) = entries::titled(entries::blocks(&source, |_| false));
    let text = source.lines().skip(body.first()?.line - 1).map(str::trim_end).join("\n");
    Some(text.trim().to_owned())
}
