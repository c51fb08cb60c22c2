//! A cast's files as the fields of a form. A file with no change is left as it is. One with a change
//! is laid out like those of the built-in casts, and keeps in a comment what the form has no field for.

use std::collections::HashSet;

use conclave_text as text;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    CLAIMS, Cast, CastError, Folder, ROSTER, TENSIONS, Tension, Voice, adversary, free_id, key,
    profile::{Profile, Topic},
    roster, stem,
};

type Files = [(String, String)];

/// The fields that a review acts on, which every voice is offered.
const OFFERED: [(Topic, &str); 3] =
    [(Topic::Lens, "Review lens"), (Topic::Research, "Research"), (Topic::Asks, "Asks")];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CastForm {
    pub title: String,
    /// The paragraphs of the roster.
    pub about: String,
    pub voices: Vec<VoiceForm>,
    pub tensions: Vec<Tension>,
    pub claims: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct VoiceForm {
    /// None for a voice that was added in the form.
    pub file: Option<String>,
    pub name: String,
    pub role: String,
    pub adversary: bool,
    pub fields: Vec<VoiceField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct VoiceField {
    /// Empty for free prose.
    pub label: String,
    /// The items of a list are one to a line.
    pub text: String,
}

impl CastForm {
    pub fn read(files: &Files) -> Result<Self, CastError> {
        let (cast, folder) = (Cast::parse(files)?, Folder(files));
        let roster = roster::parse(folder.read(ROSTER)?.unwrap_or_default(), &folder);
        let own_files = roster.entries.iter().filter_map(|entry| folder.find(&entry.file));
        Ok(Self {
            title: cast.title,
            about: roster.prose,
            voices: cast.voices.into_iter().zip(own_files).map(VoiceForm::of).collect(),
            tensions: cast.tensions,
            claims: folder.read(CLAIMS)?.unwrap_or_default().to_owned(),
        })
    }

    /// `files`, with this form's changes.
    pub fn write(&self, files: &Files) -> Result<Vec<(String, String)>, CastError> {
        let (old, new) = (Self::read(files)?, self.with_files(files));
        let is_seated = |voice: &&VoiceForm| new.voices.iter().any(|it| it.file == voice.file);
        let gone: Vec<_> = old.voices.iter().filter(|voice| !is_seated(voice)).collect();
        let mut written = files.to_vec();
        written.retain(|(name, _)| gone.iter().all(|voice| voice.file.as_ref() != Some(name)));
        // The tensions may call a voice by its role.
        let has_other_role = |voice: &VoiceForm| {
            new.voices.iter().any(|now| now.file == voice.file && now.role != voice.role)
        };
        let is_recast = !old.tensions.is_empty() && old.voices.iter().any(has_other_role);
        let mut put = |name: &str, before: &str, after: String, is_due: bool| {
            if before != after || is_due {
                let (name, raw) =
                    Folder(files).find(name).cloned().unwrap_or((name.into(), "".into()));
                written.retain(|file| file.0 != name);
                written.push((name, after + &left_over(&raw, before)));
            }
        };
        for voice in &new.voices {
            let before = old.voices.iter().find(|before| before.file == voice.file);
            // The roster's prose may be all that made it the adversary.
            let is_due = voice.adversary && old.about != new.about;
            let before = before.map(|before| before.markdown(&old.about)).unwrap_or_default();
            put(
                voice.file.as_deref().unwrap_or_default(),
                &before,
                voice.markdown(&new.about),
                is_due,
            );
        }
        put(ROSTER, &old.roster(), new.roster(), false);
        put(TENSIONS, &old.tensions(), new.tensions(), is_recast);
        put(CLAIMS, &old.claims, new.claims, false);
        written.sort();
        Ok(written)
    }

    /// Gives each new voice a file whose name is free.
    fn with_files(&self, files: &Files) -> Self {
        let names = files.iter().map(|file| &*file.0).chain(roster::NOT_VOICES);
        let mut taken: Vec<_> = names.map(|name| key(stem(name))).collect();
        let mut form = self.clone();
        for voice in form.voices.iter_mut().filter(|voice| voice.file.is_none()) {
            let id = free_id(&voice.name, |id| taken.contains(&key(id)));
            taken.push(key(&id));
            voice.file = Some(id + ".md");
        }
        form
    }

    fn roster(&self) -> String {
        let cell = |words: &str| escaped(&words.replace('|', "/"));
        let row = |VoiceForm { name, role, file, .. }: &VoiceForm| {
            format!("| {} | {} | `{}` |\n", cell(name), cell(role), file.as_deref().unwrap_or(""))
        };
        let title = Some(escaped(&self.title)).filter(|title| !title.is_empty());
        let about = self.about.lines().map(escaped).filter(|line| !line.is_empty());
        let opening = title.map(|title| format!("# {title}")).into_iter().chain(about);
        let opening: String = opening.map(|paragraph| paragraph + "\n\n").collect();
        let rows: String = self.voices.iter().map(row).collect();
        format!("{opening}| Voice | Role | Profile |\n| --- | --- | --- |\n{rows}")
    }

    fn tensions(&self) -> String {
        let name = |place: usize| self.voices.get(place).map(|voice| escaped(&voice.name));
        let line = |Tension { a, b, why }: &Tension| {
            let a = a.map_or(Some("All".into()), name)?;
            Some(format!("- **{a} vs {}** — {}\n", name(*b)?, escaped(why)))
        };
        format!("# Tensions\n\n{}", self.tensions.iter().filter_map(line).collect::<String>())
    }
}

impl VoiceForm {
    fn of((voice, (file, source)): (Voice, &(String, String))) -> Self {
        let own = Profile::parse(source).fields;
        let shown = own.iter().filter(|field| adversary::stated(field).is_none());
        let shown = shown
            .map(|field| VoiceField { label: field.label.clone(), text: field.items.join("\n") });
        let lacking =
            OFFERED.iter().filter(|(topic, _)| own.iter().all(|it| it.topic != Some(*topic)));
        let lacking =
            lacking.map(|&(_, label)| VoiceField { label: label.into(), text: "".into() });
        let Voice { name, role, adversary, .. } = voice;
        Self {
            file: Some(file.clone()),
            name,
            role,
            adversary,
            fields: shown.chain(lacking).collect(),
        }
    }

    /// `about` is the roster's prose, which can name the adversary too.
    fn markdown(&self, about: &str) -> String {
        let role = Some(escaped(&self.role)).filter(|role| !role.is_empty());
        let role = role.map(|role| format!(" ({role})")).unwrap_or_default();
        let fields: String = self.fields.iter().map(VoiceField::markdown).collect();
        let file = format!("# {}{role}\n\n{fields}", escaped(&self.name));
        let profile = Profile::parse(&file);
        let voice = profile.voice(&self.name, &self.role, "");
        match self.adversary {
            true => file + "- **Adversary:** yes\n",
            false if adversary::is_declared(&[voice], 0, &profile, about) => {
                file + "- **Adversary:** no\n"
            }
            false => file,
        }
    }
}

impl VoiceField {
    fn markdown(&self) -> String {
        let items: Vec<_> =
            self.text.lines().map(escaped).filter(|item| !item.is_empty()).collect();
        match (escaped(&self.label), &items[..]) {
            (_, []) => String::new(),
            (none, _) if none.is_empty() => format!("\n{}\n\n", items.join("\n\n")),
            (label, [only]) => format!("- **{label}:** {only}\n"),
            (label, _) => format!("- **{label}:**\n  - {}\n", items.join("\n  - ")),
        }
    }
}

/// On one line, with nothing that Markdown would take for a mark.
fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text::one_line(words).char_indices() {
        if "\\*_`[]<>~&".contains(c) || at == 0 && "#-+|".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// A comment with the lines of `raw` that hold a word which the form did not show.
fn left_over(raw: &str, shown: &str) -> String {
    let shown: HashSet<_> = text::words(shown).into_iter().collect();
    let unmarked = text::plain(raw).replace("<!--", " ").replace("-->", " ");
    let lines =
        unmarked.lines().filter(|line| text::words(line).iter().any(|it| !shown.contains(it)));
    match lines.map(str::trim).join("\n") {
        none if none.is_empty() => none,
        lines => format!("\n<!--\n{lines}\n-->\n"),
    }
}
