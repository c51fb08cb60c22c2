//! Plays a protocol against a scripted model.

pub use conclave_debate::{
    kinds::{
        conversation::*,
        design::{CRITERIA, Design},
        review::{Panel, Work},
    },
    *,
};
pub use conclave_personas::{Cast, Persona, Tension, Voice};
pub use conclave_record::*;
pub use conclave_text as text;
pub use strum::VariantArray;

pub const QUESTION: &str = "My father is ill and I was offered a job abroad. Should I go?";
pub const THREE: [&str; 3] = ["nietzsche", "epictetus", "confucius"];

pub const DEEP_FACT: &str = "The warehouse closes at noon, and charges £40 a pallet.";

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

/// The same on a question that is no decision, so that no seat has a stand.
pub fn undecided(format: Format, seats: &[&str], rounds: u32) -> Setup {
    let question = QUESTION.replace("Should I go?", "Why am I so torn?");
    Setup { question, ..setup(Some(format), seats, rounds) }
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
        Some(figures) if figures.starts_with(" None| the") => " None".into(),
        Some(sort) if sort.starts_with('(') => sort[1..].split('|').next().unwrap().into(),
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
    /// How sure the model is of every choice.
    pub sureness: f32,
    pub words: Vec<Word>,
    /// Each is said, unasked, as soon as the log has so many entries.
    pub steering: Vec<(usize, Word)>,
    /// In characters.
    pub context: usize,
    /// Whether the judge passes its check, and whether it can at least read requirements.
    pub trusted: [bool; 2],
    /// The checker, on two statements or on a requirement and a line. None is one that is not installed.
    pub relation: &'a dyn Fn(&str, &str) -> Option<Relation>,
}

#[derive(Default)]
pub struct Played {
    pub entries: Vec<Entry>,
    pub speeches: Vec<(String, Speech)>,
    /// Each step, with a blank line between those that do not run together.
    pub outline: String,
    pub notes: Vec<(String, String)>,
}

/// By a replay from the start.
pub fn next(setup: &Setup, entries: &[Entry]) -> Plan {
    Player::default().plan(setup, entries)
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
            sureness: 0.9,
            words: Vec::new(),
            steering: Vec::new(),
            context: usize::MAX,
            trusted: [true; 2],
            relation: &|_, _| Some(Relation::Unrelated),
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
        kinds::check(&self.setup).unwrap();
        let played = Played { entries, ..Played::default() };
        let (words, steering) = (self.words.iter(), &self.steering[..]);
        let mut game = Game {
            table: self,
            player: Player::default(),
            played,
            words,
            steering,
            most,
            detail: String::new(),
        };
        assert!(advance(&mut game).unwrap().is_empty());
        assert!(matches!(game.played.entries.last().unwrap().body, Body::Finished { .. }));
        game.played
    }
}

struct Game<'a> {
    table: &'a Table<'a>,
    player: Player,
    played: Played,
    words: std::slice::Iter<'a, Word>,
    steering: &'a [(usize, Word)],
    most: usize,
    /// For the outline, of the step under way.
    detail: String,
}

impl Host for Game<'_> {
    type Error = Failure;

    fn steps(&mut self) -> Result<Vec<Step>> {
        let Played { entries, outline, .. } = &mut self.played;
        if !outline.is_empty() && !outline.ends_with("\n\n") {
            outline.push('\n');
        }
        let mut plan = self.player.plan(&self.table.setup, entries);
        // A protocol that was suspended plans just what a replay would. Checking every plan is slow.
        if entries.len() % 7 == 3 {
            assert_eq!(format!("{plan:?}"), format!("{:?}", next(&self.table.setup, entries)));
        }
        if let (Some(key), [(after, word), later @ ..]) = (plan.hearing, self.steering)
            && *after <= entries.len()
        {
            entries.push(Entry { key, body: Body::Answered(word.clone()) });
            self.steering = later;
            return self.steps();
        }
        Ok(plan.steps.split_off(plan.steps.len().saturating_sub(self.most)))
    }

    fn log(&mut self, entry: Entry, notes: &[(String, String)]) -> Result<()> {
        let (played, Entry { key, body }) = (&mut self.played, &entry);
        let is_new = played.entries.iter().all(|entry| entry.key != *key);
        assert!(is_new && played.entries.len() < 2000, "{key} again");
        let detail = match body {
            Body::Remark { place, .. } => place.label.clone().unwrap_or_default(),
            Body::Finished { because, .. } => {
                played.notes = notes.into();
                because.clone()
            }
            _ => std::mem::take(&mut self.detail),
        };
        played.outline.extend([format!("{key} {detail}").trim_end(), "\n"]);
        played.entries.push(entry);
        Ok(())
    }

    fn scripted(&mut self, key: &str, speech: &Speech) -> Option<Body> {
        self.played.assert_sees_only_what_it_declares(speech);
        let (size, context) = (prompt(speech).len(), self.table.context);
        if size > context {
            assert!(speech.can_condense);
            self.detail = "overflows".into();
            return Some(Body::Overflowed { tokens: size as u32, room: context as u32 });
        }
        let order = |key: &String| key.split('.').next().unwrap().parse().unwrap();
        let sees: std::collections::BTreeSet<u32> = speech.sees.iter().map(order).collect();
        let target: String =
            speech.place.target.iter().map(|target| format!("→ {target} ")).collect();
        self.detail = format!("{target}sees {:?}", Vec::from_iter(sees));
        self.played.speeches.push((key.into(), speech.clone()));
        let (place, model) = (speech.place.clone(), speech.model.clone());
        let turn = Turn { place, model, sureness: self.table.sureness, ..Turn::default() };
        Some(match (self.table.reply)(speech) {
            Some(reply) => {
                let body =
                    speech.guard.review(&reply, &NoShelf, &NoChecker).into_body(turn, &reply);
                match speech.read_back(&body).and_then(|asked| (self.table.reply)(&asked)) {
                    Some(answer) => speech.heed(body, (&answer, 0.9)),
                    None => body,
                }
            }
            None => Body::Failed { cause: "it broke".into() },
        })
    }

    fn measure(&mut self, rows: &[String], columns: &[String]) -> Result<Likeness> {
        let row = |row: &String| {
            columns.iter().map(|column| (self.table.likeness)(row, column)).collect()
        };
        Ok(Likeness { method: Method::Embedding, rows: rows.iter().map(row).collect() })
    }

    fn compare(&mut self, pair: &Pair) -> Result<Compared> {
        let (Pair::Statements(a, b)
        | Pair::Passages(a, b)
        | Pair::Support { claim: a, evidence: b }
        | Pair::Requirement { requirement: a, line: b, .. }) = pair;
        let found = |relation| {
            let chance = |of| if relation == of { 0.9 } else { 0.1 };
            let [contradiction, agreement] = [Relation::Contradicts, Relation::Agrees].map(chance);
            Comparison { relation, contradiction, agreement }
        };
        Ok((self.table.relation)(a, b).map(found).ok_or(Unchecked::NotInstalled))
    }

    fn screen(&mut self, course: &care::Course) -> Result<bool> {
        Ok(care::sign(Kind::Encounter, &course.as_intent()).is_some())
    }

    fn look_up(&mut self, persona: &str, _: &str) -> Result<Vec<Passage>> {
        Ok(vec![Passage {
            title: "Book".into(),
            line: 1,
            text: format!("From the shelf of {persona}."),
        }])
    }

    fn consult(&mut self, consult: Consult) -> Result<Body> {
        Ok(match consult {
            Consult::Search { queries, .. } => {
                self.detail = format!("{} queries", queries.len());
                let (title, place) = ("a/b/deep.md".into(), "line 3".into());
                let hit = Hit { title, place, range: 0..1, text: DEEP_FACT.into() };
                Body::Consulted { each: vec![vec![hit.cited()]; queries.len()], hits: vec![hit] }
            }
            Consult::Read { file, .. } => {
                self.detail = file;
                Body::Consulted { hits: Vec::new(), each: Vec::new() }
            }
        })
    }

    fn check(&mut self, _: &str, model: &str) -> Result<ModelCheck> {
        let [passed, reads_requirements] = self.table.trusted;
        Ok(ModelCheck { model: model.into(), passed, reads_requirements, right: 9, of: 24 })
    }

    fn answer(&mut self, _: &str, question: Question) -> Result<Option<Word>> {
        let word = self.words.next().cloned().unwrap_or(Word::Continue);
        self.detail = format!("{} {word:?}", if question.waits { "waits:" } else { "polls:" });
        Ok(Some(word))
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
        let shown = conclave_record::shown_in_order(&self.entries).into_iter();
        shown.map(|(_, place, text)| (place, text)).collect()
    }

    pub fn in_phase(&self, phase: Phase) -> Vec<(&Place, &str)> {
        self.read().into_iter().filter(|(place, _)| place.phase == phase).collect()
    }

    pub fn details(&self, phase: Phase) -> Vec<&Detail> {
        let details = self.entries.iter().filter_map(|entry| match &entry.body {
            Body::Remark { place, detail, .. } if place.phase == phase => {
                Some((place.order, detail.as_deref()?))
            }
            _ => None,
        });
        let mut details: Vec<_> = details.collect();
        details.sort_by_key(|detail| detail.0);
        details.into_iter().map(|detail| detail.1).collect()
    }

    pub fn assert_shown(&self, words: &str, to: impl Fn(&Place) -> bool) {
        assert!(self.prompts(to).iter().all(|prompt| prompt.contains(words)), "{words}");
    }

    pub fn prompts(&self, wanted: impl Fn(&Place) -> bool) -> Vec<String> {
        let speeches = self.speeches.iter().filter(|(_, speech)| wanted(&speech.place));
        let prompts: Vec<_> = speeches.map(|(_, speech)| prompt(speech)).collect();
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
