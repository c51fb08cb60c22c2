//! The review: voices research and review a work blind to each other, and then their findings collide.

mod adapt;
mod discussion;
mod estimate;
mod findings;
mod instruments;
mod ranking;
mod report;
mod research;
mod second_draft;
mod setup;
mod vetting;
mod work;

use conclave_personas::{Cast, Tension};
use conclave_record::{Finding, FindingKind, Phase, Section};
use conclave_text as text;
pub use estimate::{Tokens, typical};
use minijinja::context;
use serde::{Deserialize, Serialize};
use work::Piece;
pub use work::Work;

use crate::{
    prompt::{Prompts, Scope, Thread, Words, prompts},
    script::{CLOSED_BY_USER, Manner, Protocol, Script},
    setup::{MOST_TEXT_CHARS, Setup},
};

pub const PROTOCOL: Protocol = Protocol {
    most_rounds: 1,
    most_question_chars: MOST_TEXT_CHARS,
    remembers: false,
    advocates: &[],
    check: |_| Ok(()),
    settle: |_, _| Ok(()),
    stages: &[Section::Panel, Section::Research, Section::Reviews, Section::Verdicts],
    closing: &[Section::Discussion, Section::Report],
    load: estimate::load,
    documents: |setup, scope| {
        setup.own().filter(|_| scope == Scope::Work).map(|own: Panel| own.work.files)
    },
    play: |mut script| Box::pin(async move { run(&mut script).await }),
};

static PROMPTS: Prompts = prompts!("prompts.jinja");

/// The places that a voice's work in one step can take.
const ROOM: u32 = 200;
/// How many sentences of a long work count as its conclusions.
const CONCLUSIONS: usize = 4;
/// How many of its findings a voice has in view after the close.
const RECALLED: usize = 5;

/// What a review adds to its setup. Its seats are the cast's voices, in order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub cast: Cast,
    pub work: Work,
    /// What the author wants judged.
    pub ask: Option<String>,
    /// The names of the files that can be searched besides the work.
    pub sources: Vec<String>,
    #[serde(default)]
    pub tokens: Tokens,
    /// None for a first draft.
    pub earlier: Option<second_draft::Earlier>,
}

/// A finding, with the turns that it was made of.
#[derive(Clone)]
struct Made {
    finding: Finding,
    voices: Vec<usize>,
    keys: Vec<String>,
    /// The passage that it quotes.
    piece: Option<Piece>,
}

/// A review's state while it is played.
struct Review<'a> {
    setup: &'a Setup,
    panel: &'a Panel,
    outline: String,
    /// With the tensions, the shared context. Its keys are those of both.
    claims: Words,
    tensions: Vec<Tension>,
    /// Each voice's own: where its lens is aimed, and its notes.
    aims: Vec<Words>,
    notes: Vec<Words>,
    /// All that can be quoted of the work.
    sentences: Vec<Piece>,
    /// Those that passed their check, and those that did not.
    findings: Vec<Made>,
    set_aside: Vec<Made>,
    /// What was not read or not checked, each as a sentence.
    gaps: Vec<String>,
    /// Whether a model has answered any question on the work, once one has been put.
    answered: Option<bool>,
    /// What the author has said since the review began.
    added: Vec<String>,
    /// The claims and aims that the author wrote, in the cast or as corrections.
    authored: Vec<String>,
}

async fn run(script: &mut Script<'_>) {
    let Some(panel) = &script.setup.own::<Panel>() else { return };
    // A reviewer without the penalty on repeats writes its own notes out again as every finding.
    script.manner =
        Manner { quotes: Scope::Work, may_repeat: false, plain_names: false, ..Manner::default() };
    let mut review = Review {
        setup: script.setup,
        panel,
        outline: Work::outline(&panel.work.files),
        claims: Words { text: panel.cast.claims.clone().unwrap_or_default(), keys: Vec::new() },
        tensions: panel.cast.tensions.clone(),
        aims: vec![Words::default(); panel.cast.voices.len()],
        notes: vec![Words::default(); panel.cast.voices.len()],
        sentences: panel.work.sentences(),
        findings: Vec::new(),
        set_aside: Vec::new(),
        gaps: Vec::new(),
        answered: None,
        added: Vec::new(),
        authored: panel.cast.claims.iter().cloned().collect(),
    };
    script.enter(Section::Panel);
    review.announce(script).await;
    if panel.cast.claims.is_none() && panel.earlier.is_none() {
        review.adapt(script).await;
    }
    script.enter(Section::Research);
    if review.hear(script).await {
        return script.finish(CLOSED_BY_USER).await;
    }
    review.research(script).await;
    let found = review.inspect(script).await;
    review.review(script, found).await;
    if review.findings.is_empty() && script.user.closed {
        return script.finish(CLOSED_BY_USER).await;
    }
    if review.findings.is_empty() && review.answered == Some(false) {
        return script.fail("no voice could review the work").await;
    }
    script.enter(Section::Discussion);
    let closed = review.hear(script).await;
    let table = review.merge(script).await;
    let mut table = review.rank(script, table).await;
    let clashes = if closed { Vec::new() } else { review.discuss(script, &mut table).await };
    script.enter(Section::Report);
    review.report(script, table, &clashes).await;
    let because = if closed { CLOSED_BY_USER } else { "the panel has reported" };
    script.finish(because).await;

    let mut threads = vec![None; script.setup.seats.len()];
    while let Some((voice, question)) = script.follow_up().await {
        let thread = threads[voice].get_or_insert_with(|| review.looking_back(voice));
        thread.give(&question);
        script.answer_in(voice, thread, PROMPTS.wording("follow_up", context! { question })).await;
        script.answered(because).await;
    }
}

impl Review<'_> {
    fn voices(&self) -> std::ops::Range<usize> {
        0..self.setup.seats.len()
    }

    fn name(&self, voice: usize) -> &str {
        &self.panel.cast.voices[voice].name
    }

    /// Whether its model can pick a fault out of a text and explain it. One of 3B cannot, even if it
    /// does well in the judge's check.
    fn is_large(&self, voice: usize) -> bool {
        self.setup.seats[voice].whole
    }

    /// From the public roster alone, so that no voice's profile bears on what another is shown.
    fn roles(&self) -> Vec<String> {
        let voices = self.panel.cast.voices.iter();
        voices.map(|voice| format!("{}: {}", voice.name, voice.role)).collect()
    }

    /// A voice's finding on a passage, or on the whole work.
    fn made(&self, voice: usize, piece: Option<&Piece>, finding: Finding) -> Made {
        let span = piece.map(|piece| self.panel.work.span(piece));
        let finding = Finding { voices: vec![self.name(voice).to_owned()], span, ..finding };
        Made { finding, voices: vec![voice], keys: Vec::new(), piece: piece.cloned() }
    }

    fn note_gap(&mut self, gap: String) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    fn note_answer(&mut self, is_given: bool) {
        *self.answered.get_or_insert_default() |= is_given;
    }

    fn adversary(&self) -> usize {
        self.panel.cast.voices.iter().position(|voice| voice.adversary).unwrap_or(0)
    }

    /// The section to show when a task is about all of the work: its only one, if it has only one.
    /// Of a second draft, no more is shown than the task needs.
    fn whole(&self) -> Option<usize> {
        (self.panel.work.sections.len() == 1 && self.panel.earlier.is_none()).then_some(0)
    }

    async fn announce(&self, script: &mut Script<'_>) {
        let Panel { cast, work, sources, .. } = self.panel;
        let voices = cast.voices.iter().map(|voice| match &*voice.role {
            "" => voice.name.clone(),
            role => format!("{} ({role})", voice.name),
        });
        let voices = Vec::from_iter(voices).join(", ");
        let files = text::counted(work.files.len(), "file");
        let sections = text::counted(work.sections.len(), "section");
        let sources = text::counted(sources.len(), "file");
        let about =
            format!("Voices: {voices}.\nWork: {files}, read in {sections}. Sources: {sources}.");
        script.say(Phase::Setup, "The review", &about).await;
        script.give_notices().await
    }

    /// Takes what the author has said meanwhile. Returns whether they have closed the review.
    async fn hear(&mut self, script: &mut Script<'_>) -> bool {
        let closed = script.hear().await;
        self.added.clone_from(&script.user.words);
        closed
    }

    /// What a voice has before it when it is asked something after the close.
    fn looking_back(&self, voice: usize) -> Thread {
        let mut thread = self.profile_thread(voice, self.whole());
        for made in self.own_findings(voice).into_iter().take(RECALLED) {
            thread.exhibit("Your finding", &made.summary());
        }
        thread
    }

    fn tension_map(&self) -> String {
        let line = |Tension { a, b, why }: &Tension| {
            format!("{} vs {} — {why}", a.map_or("All", |a| self.name(a)), self.name(*b))
        };
        self.tensions.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The shared context and a section of the work, then `brief`. All that differs between voices
    /// comes after the work, so that the panel reads it once.
    fn thread(&self, section: Option<usize>, brief: String) -> Thread {
        let work = &self.panel.work;
        let piece = |piece: &Piece| {
            context! { name => work.files[piece.file].name.clone(), text => work.text(piece).trim() }
        };
        let shared = context! {
            outline => self.whole().is_none().then(|| self.outline.clone()),
            claims => self.claims.text.clone(),
            tensions => self.tension_map(),
            ask => self.panel.ask.clone(),
            added => self.added.clone(),
            number => section.map(|section| section + 1),
            count => work.sections.len(),
            pieces => section.iter().flat_map(|&at| &work.sections[at]).map(piece).collect::<Vec<_>>(),
        };
        let mut thread = Thread::new(PROMPTS.wording("system", shared).asked, brief);
        thread.sees.clone_from(&self.claims.keys);
        thread.vetted = format!("{}\n{}\n", self.claims.text, self.tension_map());
        let pieces =
            section.iter().flat_map(|&at| &work.sections[at]).map(|piece| work.text(piece));
        let others = self.authored.iter().chain(&self.panel.ask).chain([&self.outline]);
        pieces.chain(others.map(String::as_str)).for_each(|text| thread.give(text));
        thread
    }

    /// The only place where a profile enters a prompt.
    fn profile_thread(&self, voice: usize, section: Option<usize>) -> Thread {
        let own = &self.panel.cast.voices[voice];
        let values = context! { name => own.name.clone(), role => own.role.clone(), profile => own.profile.clone() };
        self.thread(section, PROMPTS.wording("profile", values).asked)
    }

    /// With the voice's own aim and notes.
    fn voice_thread(&self, voice: usize, section: Option<usize>) -> Thread {
        let mut thread = self.profile_thread(voice, section);
        thread.exhibit("Your aim in this review", &self.aims[voice]);
        thread.exhibit("Your notes", &self.notes[voice]);
        thread
    }

    /// Shows a passage in its paragraph, unless the whole work is in view.
    fn show_passage(&self, thread: &mut Thread, piece: Option<&Piece>) {
        if let Some(piece) = piece.filter(|_| self.whole().is_none()) {
            let work = &self.panel.work;
            thread.exhibit("The passage", &Words::plain(work.line(&work.paragraph(piece))));
        }
    }

    /// One of the questions that a voice typically asks, or else its lens.
    fn habit(&self, voice: usize, turn: usize) -> String {
        let own = &self.panel.cast.voices[voice];
        let question = own.questions.get(turn % own.questions.len().max(1));
        question.cloned().unwrap_or_else(|| text::leading(&own.lens, 40))
    }
}

impl Made {
    /// The finding as a model is shown it.
    fn summary(&self) -> Words {
        let text = format!("({}) {}", self.finding.severity.name(), self.finding.gist());
        Words { text, keys: self.keys.clone() }
    }

    /// Whether it rests on a voice's word, and on no instrument.
    fn is_own_view(&self) -> bool {
        self.finding.kind >= FindingKind::Judgment
    }

    fn setting_aside(mut self, why: Option<String>) -> Self {
        self.finding.set_aside = why;
        self
    }
}
