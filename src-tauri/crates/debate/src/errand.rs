//! Calls to a model in a design debate or a review. Each is narrow and has a set form, so that code
//! can assemble the result and a weak model cannot lose part of it.

use crate::{
    Body, Guard, Length, Place, Scope, Shelved,
    attribution::Sources,
    script::{self, Call, Flow, Script, Spoken},
    speaking::FAILURES,
    steering::FOLLOW_UP,
    thread::Thread,
    wording::Wording,
};

pub const TEMPERATURE: f32 = 0.5;
/// Any character of running prose: it opens no list, heading or code block.
const PROSE: &str = r"[^\n#*]";

#[derive(Clone)]
pub enum Form {
    /// Paragraphs, of about this many tokens in all.
    Essay(u32),
    /// At most this many sentences.
    Sentences(usize),
    /// One sentence with no quotation marks, for new wording that must not pass for a quotation.
    Unquoted,
    /// One of the phrases, then "because" and the reason.
    Stance(&'static [&'static str]),
    /// The same, and then what the speaker will do about it.
    Resolve(&'static [&'static str]),
    /// One of the options, and nothing else.
    Choice(Vec<String>),
    /// A match of the regular expression, in at most this many tokens.
    Pattern(String, u32),
}

pub struct Errand<'a> {
    pub place: Place,
    pub thread: &'a Thread,
    pub wording: Wording,
    pub form: Form,
    /// Texts that it must not copy.
    pub earlier: Vec<&'a str>,
}

impl<'a> Errand<'a> {
    pub fn new(place: Place, thread: &'a Thread, wording: Wording, form: Form) -> Self {
        Self { place, thread, wording, form, earlier: Vec::new() }
    }
}

/// Some of a model's words, with the keys of the turns that they come from.
#[derive(Debug, Clone, Default)]
pub struct Words {
    pub text: String,
    pub keys: Vec<String>,
}

impl From<Spoken> for Words {
    fn from(spoken: Spoken) -> Self {
        Self { text: spoken.text, keys: vec![spoken.key] }
    }
}

/// A regular expression for exactly one of the options.
pub fn any_of(options: &[impl AsRef<str>]) -> String {
    let escaped = |option: &str| {
        let escape = |c: char| {
            if c.is_ascii_punctuation() { format!("\\x{:02x}", c as u8) } else { c.into() }
        };
        option.chars().map(escape).collect::<String>()
    };
    let options: Vec<_> = options.iter().map(|option| escaped(option.as_ref())).collect();
    format!("({})", options.join("|"))
}

impl Form {
    pub fn yes_or_no() -> Self {
        Self::Choice(vec!["Yes".into(), "No".into()])
    }

    /// Its length, its pattern, and for free text the most sentences that it may have.
    pub fn shape(&self) -> (Length, String, Option<usize>) {
        let of = |sentences: usize| Length {
            least: 5,
            aim: 30 * sentences as u32,
            most: 50 + 40 * sentences as u32,
        };
        let exact = |most| Length { least: 0, aim: 0, most };
        match self {
            &Self::Essay(aim) => (
                Length { least: aim / 4, aim, most: 2 * aim },
                format!(r" {PROSE}{{120,}}(\.\n\n[A-Z]{PROSE}+)*"),
                Some(usize::MAX),
            ),
            &Self::Sentences(count) => (of(count), format!(" {PROSE}{{12,}}"), Some(count)),
            Self::Unquoted => (of(1), r#" [^\n#*"“”]{12,}"#.into(), Some(1)),
            Self::Stance(phrases) => {
                (of(2), format!(" {}, because {PROSE}{{12,}}", any_of(phrases)), Some(2))
            }
            Self::Resolve(phrases) => (
                of(2),
                format!(
                    r" {}, because ([^\n#*.(]|\.[0-9]){{12,}}\. I will {PROSE}{{12,}}",
                    any_of(phrases)
                ),
                Some(2),
            ),
            Self::Choice(options) => {
                let longest = options.iter().map(String::len).max().unwrap_or(0) as u32;
                (exact(longest + 2), format!(" {}", any_of(options)), None)
            }
            Self::Pattern(pattern, most) => (exact(*most), pattern.clone(), None),
        }
    }
}

impl Spoken {
    /// What the model wrote, without the first words that it was given.
    pub fn reply(&self) -> &str {
        self.text.strip_prefix(&self.opening).unwrap_or(&self.text).trim()
    }

    /// How likely the model held one of two options to be, having chosen either.
    pub fn chance_of(&self, option: &str) -> f32 {
        if self.reply() == option { self.sureness } else { 1.0 - self.sureness }
    }

    pub fn yes(&self) -> f32 {
        self.chance_of("Yes")
    }
}

impl Script<'_> {
    /// A place for a seat's work that people are not shown.
    pub fn work_place(&mut self, seat: usize, phase: &str) -> Place {
        Place { hidden: true, ..self.seat_place(seat, phase, None) }
    }

    /// None if it failed, and failed again. People are told so, if they would have read it.
    pub fn errand(&mut self, errand: Errand) -> Flow<Option<Spoken>> {
        let Errand { place, thread, wording, form, earlier } = errand;
        let key = script::key(&place);
        // Nearly every call of a replay ends here, before any long text is copied.
        if let Some(Body::Turn(turn)) = self.logged(&key)
            && turn.rejected.is_none()
        {
            return Ok(Some(Spoken::of(key, turn, &wording, 0)));
        }
        let seat = self.setup.seats.iter().position(|seat| seat.id == place.seat);
        let (length, pattern, most_sentences) = form.shape();
        let shown = thread.messages(&wording.asked).into_iter().map(|message| message.text);
        let heard = shown.collect::<Vec<_>>().join("\n");
        let mut guard = Guard {
            sources: most_sentences.map(|_| Sources {
                heard,
                documents: true,
                ..Sources::default()
            }),
            most_sentences,
            terse: (most_sentences == Some(1) && !self.is_unguided(seat)).then_some("."),
            earlier: earlier.into_iter().map(str::to_owned).collect(),
            ..self.guard(seat, 0)
        };
        // An agent called Storage must not cut every design that has a part of that name.
        guard.other_names.retain(|name| name.contains(' ') || self.setup.panel.is_some());
        let own = seat.and_then(|seat| self.setup.seats[seat].temperature);
        let call = Call {
            model: self.model_of(seat),
            shelf: Some(Shelved::Documents(if self.setup.panel.is_some() {
                Scope::Work
            } else {
                Scope::Sources
            })),
            wordings: vec![wording],
            temperature: if matches!(form, Form::Choice(_)) {
                0.0
            } else {
                own.unwrap_or(TEMPERATURE)
            },
            // A reviewer without the penalty writes its own notes out again as every finding.
            may_repeat: self.setup.panel.is_none() || most_sentences.is_none(),
            length,
            pattern: Some(pattern),
            guard,
            failures_left: FAILURES,
            place: place.clone(),
        };
        let spoken = self.call(&mut thread.clone(), call)?.spoken;
        if spoken.is_none() && !place.hidden {
            let notice = format!(
                "{}, {}: it failed twice and is skipped.",
                place.speaker,
                place.label.as_ref().unwrap_or(&place.phase)
            );
            self.remark(script::beside(&place, place.order + 1, "Skipped"), &notice)?;
        }
        Ok(spoken)
    }

    /// A seat's answer to a question after the close, which `thread` then goes on from.
    pub fn answer_in(&mut self, seat: usize, thread: &mut Thread, wording: Wording) -> Flow<()> {
        let place = self.seat_place(seat, FOLLOW_UP, None);
        if let Some(answer) =
            self.errand(Errand::new(place, thread, wording, Form::Sentences(4)))?
        {
            thread.remember(&answer);
        }
        Ok(())
    }

    /// Which of the options the model takes.
    pub fn pick(
        &mut self,
        place: Place,
        thread: &Thread,
        wording: Wording,
        options: &[String],
    ) -> Flow<Option<usize>> {
        if options.len() < 2 {
            return Ok(options.first().map(|_| 0));
        }
        let answer =
            self.errand(Errand::new(place, thread, wording, Form::Choice(options.into())))?;
        Ok(answer
            .and_then(|answer| options.iter().position(|option| option.trim() == answer.reply())))
    }

    /// Whether the model says yes. A failure is a no.
    pub fn affirms(&mut self, place: Place, thread: &Thread, wording: Wording) -> Flow<bool> {
        let answer = self.errand(Errand::new(place, thread, wording, Form::yes_or_no()))?;
        Ok(answer.is_some_and(|answer| answer.reply() == "Yes"))
    }

    /// For each of `rows`, the indices of `columns` with their likeness, the most alike first.
    pub fn rank(
        &mut self,
        rows: Vec<String>,
        columns: Vec<String>,
    ) -> Flow<Vec<Vec<(usize, f32)>>> {
        let (count, width) = (rows.len(), columns.len());
        let likeness =
            if count * width == 0 { &[][..] } else { &self.measure(rows, columns)?.rows };
        let ranked = |row: usize| {
            let at = |column| likeness.get(row).and_then(|row| row.get(column)).copied();
            let mut ranked: Vec<_> =
                (0..width).map(|column| (column, at(column).unwrap_or(0.0))).collect();
            ranked.sort_by(|a: &(usize, f32), b| b.1.total_cmp(&a.1));
            ranked
        };
        Ok((0..count).map(ranked).collect())
    }
}
