//! Plays a protocol against a scripted model.

use conclave_debate::*;

pub const QUESTION: &str = "My father is ill and I was offered a job abroad. Should I go?";
pub const THREE: [&str; 3] = ["nietzsche", "epictetus", "confucius"];

pub const DEEP_FACT: &str = "The warehouse closes at noon.";

pub fn seat(id: &str) -> Seat {
    let path = format!("{}/../../../personas/philosophers/{id}.md", env!("CARGO_MANIFEST_DIR"));
    let persona = Persona::parse(id, &std::fs::read_to_string(path).unwrap()).unwrap();
    Seat::new(id, persona, "script")
}

pub fn setup(format: Option<Format>, seats: &[&str], rounds: u32) -> Setup {
    Setup {
        question: QUESTION.into(),
        format,
        rounds,
        seats: seats.iter().map(|id| seat(id)).collect(),
        ..Setup::default()
    }
}

/// A word that only the turn in this place writes, in every sentence.
pub fn mark(place: &Place) -> String {
    format!("mark{}x", letters(place.order))
}

fn letters(number: u32) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}

/// What a constrained choice allows.
pub fn options(pattern: &str) -> Vec<String> {
    let unescaped = |option: &str| {
        let mut parts = option.split("\\x");
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| {
            format!("{text}{}{}", u8::from_str_radix(&part[..2], 16).unwrap() as char, &part[2..])
        })
    };
    pattern[2..].split(')').next().unwrap().split('|').map(unescaped).collect()
}

/// Words that no other turn has, or the first option of a constrained choice.
pub fn fresh(speech: &Speech) -> String {
    let (mark, own) = (mark(&speech.place), letters(speech.place.order));
    match speech.pattern.as_deref() {
        Some(stance) if stance.contains("), because") => {
            format!(" {}, because {mark} {own}b {own}c.", options(stance)[0])
        }
        Some(choice) if choice.starts_with(" (") => format!(" {}", options(choice)[0]),
        Some(query) if query.starts_with("[^\\n\"]") => format!("{mark} a\", \"{mark} b\""),
        Some(question) if question.contains('?') => {
            format!(" {mark} holds?")
        }
        _ => format!(" {mark} {own}b {own}c {own}d {own}e {own}f {own}g. Then {mark} {own}h."),
    }
}

pub struct Table<'a> {
    pub setup: Setup,
    /// None is a model that fails.
    pub reply: &'a dyn Fn(&Speech) -> Option<String>,
    /// Of two texts. Every turn is taken to be about the user's situation unless this says otherwise.
    pub likeness: &'a dyn Fn(&str, &str) -> f32,
    pub words: Vec<Word>,
    /// Each is said, unasked, as soon as the log has so many entries.
    pub steering: Vec<(usize, Word)>,
    /// In characters.
    pub context: usize,
    /// Whether the judge passes its check.
    pub trusted: bool,
}

#[derive(Default)]
pub struct Played {
    pub entries: Vec<Entry>,
    pub speeches: Vec<(String, Speech)>,
    /// Each step, with a blank line between those that do not run together.
    pub outline: String,
    pub notes: Vec<(String, String)>,
}

pub fn prompt(speech: &Speech) -> String {
    speech.messages.iter().map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n")
}

impl Table<'_> {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            reply: &|speech| Some(fresh(speech)),
            likeness: &|_, _| 0.3,
            words: Vec::new(),
            steering: Vec::new(),
            context: usize::MAX,
            trusted: true,
        }
    }

    pub fn play(&self) -> Played {
        self.play_taking(usize::MAX)
    }

    /// Runs only the last `most` steps of each plan, as a process that keeps being killed would.
    pub fn play_taking(&self, most: usize) -> Played {
        self.play_from(Vec::new(), most)
    }

    pub fn play_from(&self, entries: Vec<Entry>, most: usize) -> Played {
        self.setup.check().unwrap();
        let (mut played, mut words) = (Played { entries, ..Played::default() }, self.words.iter());
        let mut steering = self.steering.iter().peekable();
        loop {
            let Plan { mut steps, hearing, .. } = next(&self.setup, &played.entries);
            if let Some(key) = hearing
                && let Some((_, word)) = steering.next_if(|said| said.0 <= played.entries.len())
            {
                played.entries.push(Entry { key, body: Body::Answered(word.clone()) });
                continue;
            }
            if steps.is_empty() {
                assert!(matches!(played.entries.last().unwrap().body, Body::Finished { .. }));
                return played;
            }
            for Step { key, action } in steps.split_off(steps.len().saturating_sub(most)) {
                assert!(
                    played.entries.iter().all(|entry| entry.key != key)
                        && played.entries.len() < 2000,
                    "{key} again"
                );
                let (body, detail) = self.perform(&key, action, &mut played, &mut words);
                played.outline += format!("{key} {detail}").trim_end();
                played.outline.push('\n');
                played.entries.push(Entry { key, body });
            }
            played.outline.push('\n');
        }
    }

    fn perform(
        &self,
        key: &str,
        action: Action,
        played: &mut Played,
        words: &mut std::slice::Iter<Word>,
    ) -> (Body, String) {
        match action {
            Action::Speak(speech) => {
                played.assert_sees_only_what_it_declares(&speech);
                let size = prompt(&speech).len();
                if size > self.context {
                    assert!(speech.can_condense);
                    return (
                        Body::Overflowed { tokens: size as u32, room: self.context as u32 },
                        "overflows".into(),
                    );
                }
                let turn = Turn {
                    place: speech.place.clone(),
                    model: speech.model.clone(),
                    sureness: 0.9,
                    ..Turn::default()
                };
                let body = match (self.reply)(&speech) {
                    Some(reply) => speech.guard.review(&reply, &NoLibrary).into_body(turn, &reply),
                    None => Body::Failed { cause: "it broke".into() },
                };
                let mut sees: Vec<u32> = speech
                    .sees
                    .iter()
                    .map(|key| key.split('.').next().unwrap().parse().unwrap())
                    .collect();
                sees.sort();
                sees.dedup();
                let target = speech
                    .place
                    .target
                    .as_ref()
                    .map(|target| format!("→ {target} "))
                    .unwrap_or_default();
                played.speeches.push((key.into(), *speech));
                (body, format!("{target}sees {sees:?}"))
            }
            Action::Measure { rows, columns } => {
                let rows = rows
                    .iter()
                    .map(|row| columns.iter().map(|column| (self.likeness)(row, column)).collect())
                    .collect();
                (Body::Measured(Likeness { method: Method::Embedding, rows }), String::new())
            }
            Action::LookUp { persona, .. } => (
                Body::Found {
                    passages: vec![Passage {
                        title: "Book".into(),
                        line: 1,
                        text: format!("From the shelf of {persona}."),
                    }],
                },
                String::new(),
            ),
            Action::Ask { waits, .. } => {
                let word = words.next().cloned().unwrap_or(Word::Continue);
                (
                    Body::Answered(word.clone()),
                    format!("{} {word:?}", if waits { "waits:" } else { "polls:" }),
                )
            }
            Action::Consult(Consult::Search { queries, .. }) => {
                let hit = Hit {
                    title: "a/b/deep.md".into(),
                    place: "line 3".into(),
                    range: 0..1,
                    text: DEEP_FACT.into(),
                };
                (
                    Body::Consulted {
                        each: vec![vec![hit.cited()]; queries.len()],
                        hits: vec![hit],
                    },
                    format!("{} queries", queries.len()),
                )
            }
            Action::Consult(Consult::Read { file, .. }) => {
                (Body::Consulted { hits: Vec::new(), each: Vec::new() }, file)
            }
            Action::Check { model, .. } => (
                Body::Checked(ModelCheck { model, passed: self.trusted, right: 9, of: 18 }),
                String::new(),
            ),
            Action::Remark { place, text, detail } => (
                Body::Remark { place: place.clone(), text, detail },
                place.label.unwrap_or_default(),
            ),
            Action::Finish { because, failed, notes } => {
                played.notes = notes;
                (Body::Finished { because: because.clone(), failed }, because)
            }
        }
    }
}

impl Played {
    fn assert_sees_only_what_it_declares(&self, speech: &Speech) {
        let prompt = prompt(speech);
        for shown in prompt
            .to_lowercase()
            .split("mark")
            .skip(1)
            .filter_map(|rest| rest.split_once('x'))
            .map(|parts| parts.0)
        {
            if (1..9).contains(&shown.len())
                && shown.bytes().all(|letter| (b'a'..=b'j').contains(&letter))
            {
                let order: String =
                    shown.bytes().map(|letter| char::from(letter - b'a' + b'0')).collect();
                let declared = speech.sees.iter().any(|key| key.starts_with(&format!("{order}.")));
                assert!(declared, "{:?} is shown the turn at {order}", speech.place);
            }
        }
    }

    /// What people read, in order.
    pub fn read(&self) -> Vec<(&Place, &str)> {
        let mut shown: Vec<_> =
            self.entries.iter().filter_map(|entry| entry.body.shown()).collect();
        shown.sort_by_key(|(place, _)| place.order);
        shown
    }

    pub fn in_phase(&self, phase: &str) -> Vec<(&Place, &str)> {
        self.read().into_iter().filter(|(place, _)| place.phase == phase).collect()
    }

    pub fn details(&self, phase: &str) -> Vec<&Detail> {
        let mut details: Vec<_> = self
            .entries
            .iter()
            .filter_map(|entry| match &entry.body {
                Body::Remark { place, detail, .. } if place.phase == phase => {
                    Some((place.order, detail.as_deref()?))
                }
                _ => None,
            })
            .collect();
        details.sort_by_key(|detail| detail.0);
        details.into_iter().map(|detail| detail.1).collect()
    }

    pub fn prompts(&self, wanted: impl Fn(&Place) -> bool) -> Vec<String> {
        let prompts: Vec<_> = self
            .speeches
            .iter()
            .filter(|(_, speech)| wanted(&speech.place))
            .map(|(_, speech)| prompt(speech))
            .collect();
        assert!(!prompts.is_empty());
        prompts
    }

    pub fn closed_because(&self) -> &str {
        let Body::Finished { because, .. } = &self.entries.last().unwrap().body else {
            unreachable!()
        };
        because
    }
}
