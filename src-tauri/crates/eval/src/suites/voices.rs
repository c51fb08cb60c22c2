//! The voices suite: symposia of three seats, beside the same seats with the whole transcript.

use conclave_debate::{Seat, Speech};
use conclave_record::{MODERATOR, Phase, Place, Section};
use conclave_text as text;

use crate::{
    Figure, Lab, Outcome, Result, Row, Suite, Trial,
    cases::{self, Encounter},
    measures::{self, Fault},
    plain,
    play::{Sitting, play},
};

const QUICK: usize = 2;
/// More encounters than this would push each other's seats out of the engine's cache.
const SIDE_BY_SIDE: usize = 2;
const CLOSING: &str = "The talk is ending. In three short sentences, give your closing words.";

type Seeded<'a> = Vec<(u32, &'a Encounter)>;

/// A seat's turn, of either side.
struct Line {
    seat: usize,
    /// None for a closing.
    round: Option<u32>,
    text: String,
    written: String,
    prompt: String,
}

/// An encounter, of either side.
pub struct Talk<'a> {
    case: &'a Encounter,
    seats: &'a [Seat],
    lines: Vec<Line>,
    tokens: u32,
}

impl Line {
    fn new(seat: usize, round: Option<u32>, speech: &Speech, text: &str) -> Self {
        let prompt: Vec<_> = speech.messages.iter().map(|message| &*message.text).collect();
        let written = measures::written(text, &speech.opening);
        Self { seat, round, text: text.into(), written, prompt: prompt.join("\n") }
    }
}

/// The cases of a trial, each with its seed, and their encounters.
pub fn hold<'a>(
    lab: &mut dyn Lab,
    trial: &Trial,
    all: &'a [Encounter],
) -> Result<(Seeded<'a>, Vec<Sitting<'a>>)> {
    let (cases, until, mut sittings) = (trial.pick(all, QUICK), trial.until, Vec::new());
    for &(seed, case) in &cases {
        let beyond = Box::new(move |place: &Place| {
            until.is_some_and(|round| place.section == Section::Round && place.round >= round)
        });
        let setup = lab.encounter(&case.question, &case.with)?;
        sittings.push(Sitting { beyond, ..Sitting::new(setup, seed) });
    }
    sittings.chunks_mut(SIDE_BY_SIDE).try_for_each(|sittings| play(lab, sittings))?;
    Ok((cases, sittings))
}

pub fn run(lab: &mut dyn Lab, trial: &Trial) -> Result<Outcome> {
    let all = cases::encounters();
    let (cases, sittings) = hold(lab, trial, &all)?;
    let ours: Vec<_> =
        cases.iter().zip(&sittings).map(|(case, held)| held_in(case.1, held)).collect();
    let theirs = baseline(lab, &ours, &cases.iter().map(|case| case.0).collect::<Vec<_>>())?;

    let sides = [&ours, &theirs];
    let both = |measure: &dyn Fn(&Talk) -> Vec<bool>| {
        sides.map(|talks| Figure::share(talks.iter().flat_map(measure)))
    };
    let mut named = |round, all| {
        let [ours, theirs] = sides.map(|talks| {
            let each = talks.iter().map(|talk| talk.identified(lab, round, all));
            each.collect::<Result<Vec<_>>>().map(|each| Figure::share(each.concat()))
        });
        Result::Ok([ours?, theirs?])
    };
    let (first, last, unseen) = (named(Some(1), true)?, named(None, true)?, named(None, false)?);
    let attempts = sittings.iter().flat_map(|sitting| &sitting.calls);
    let attempts = attempts.filter(|(_, turn)| turn.place.seat != MODERATOR);
    let rejected = Figure::share(attempts.map(|(_, turn)| turn.rejected.is_some()));
    let voices = Suite::Voices;
    let rows = vec![
        Row::new(voices, "speaker identified, first round", first),
        Row::new(voices, "speaker identified, last round", last)
            .aiming("80%, and above the baseline", |a, b| a.rate() >= 0.8 && a.rate() > b.rate()),
        Row::new(voices, "control: the same, by what the seat was never shown", unseen),
        Row::new(
            voices,
            "turns that speak for another, break off or copy",
            both(&|is| is.faults(|_| true)),
        )
        .aiming("under 2%", |ours, _| ours.rate() < 0.02),
        // The baseline breaks off because it is held to the same tokens.
        Row::new(
            voices,
            "the same, leaving out those that only break off",
            both(&|is| is.faults(|fault| fault != Fault::Unfinished)),
        ),
        Row::alone(voices, "attempts that a guard threw away", rejected),
        Row::new(voices, "turns that take up another's claim", both(&|is| is.taken_up(true)))
            .aiming("90%", |ours, _| ours.rate() >= 0.9),
        Row::alone(
            voices,
            "control: the same, of a claim that they never saw",
            Figure::share(ours.iter().flat_map(|talk| talk.taken_up(false))),
        ),
    ];
    let transcripts = sittings.iter().zip(&theirs).flat_map(|(ours, theirs)| {
        let question = &theirs.case.question;
        let plain = plain::transcript(&theirs.named_lines());
        [
            (format!("Conclave: {question}"), ours.transcript()),
            (format!("Baseline: {question}"), plain),
        ]
    });
    let tokens = sides.map(|talks| talks.iter().map(|talk| talk.tokens).sum());
    Ok(Outcome { rows, tokens, transcripts: transcripts.collect() })
}

pub fn held_in<'a>(case: &'a Encounter, sitting: &'a Sitting) -> Talk<'a> {
    let (seats, mut lines) = (&sitting.setup.seats, Vec::new());
    for (speech, turn) in sitting.spoken() {
        let round = (turn.place.phase != Phase::Closing).then_some(turn.place.round);
        if let Some(seat) = seats.iter().position(|seat| seat.id == turn.place.seat) {
            lines.push(Line::new(seat, round, speech, &turn.text));
        }
    }
    Talk { case, seats, lines, tokens: sitting.tokens() }
}

/// The same seats speak in the same order, each with its persona and the whole transcript.
fn baseline<'a>(lab: &mut dyn Lab, ours: &[Talk<'a>], seeds: &[u32]) -> Result<Vec<Talk<'a>>> {
    let empty = |ours: &Talk<'a>| Talk { lines: Vec::new(), tokens: 0, ..*ours };
    let mut talks: Vec<_> = ours.iter().map(empty).collect();
    for step in 0..ours.iter().map(|talk| talk.lines.len()).max().unwrap_or(0) {
        let open: Vec<_> = (0..ours.len()).filter(|&at| step < ours[at].lines.len()).collect();
        let speech = |&at: &usize| {
            let (model, talk) = (&ours[at], &talks[at]);
            let (Line { seat, round, .. }, turns) = (&model.lines[step], model.lines.len() as u32);
            let turn = plain::your_turn(&talk.seats[*seat].name, step == 0);
            let task = if round.is_some() { turn } else { CLOSING.into() };
            let (system, most) = (plain::persona(&talk.seats[*seat]), model.tokens / turns);
            let asked = plain::table_talk(&talk.case.question, &talk.named_lines(), &task);
            plain::speech(&system, asked, most, seeds[at], &step.to_string())
        };
        let speeches: Vec<_> = open.iter().map(speech).collect();
        let turns = plain::speak(lab, &speeches)?;
        for ((at, speech), turn) in open.into_iter().zip(&speeches).zip(turns) {
            talks[at].tokens += turn.output_tokens;
            let line = &ours[at].lines[step];
            talks[at].lines.push(Line::new(line.seat, line.round, speech, &turn.text));
        }
    }
    Ok(talks)
}

impl Talk<'_> {
    fn named_lines(&self) -> Vec<(String, String)> {
        let named = |line: &Line| (self.seats[line.seat].name.clone(), line.text.clone());
        self.lines.iter().map(named).collect()
    }

    fn names(&self, but: Option<usize>) -> Vec<&str> {
        let seats = self.seats.iter().enumerate().filter(|(at, _)| Some(*at) != but);
        seats.flat_map(|(_, seat)| [&*seat.name, &seat.persona.profile.name]).collect()
    }

    /// What a seat's prompts say of its views.
    fn given(&self, seat: usize) -> String {
        let persona = &self.seats[seat].persona;
        format!("{}\n{}", persona.card, persona.holds().join("\n"))
    }

    /// Whether each turn of a round, or of the last, is put down to its speaker when it is held against
    /// each persona's file. Without `all`, the card and ideas that the seats were given are left out.
    pub fn identified(
        &self,
        lab: &mut dyn Lab,
        round: Option<u32>,
        all: bool,
    ) -> Result<Vec<bool>> {
        let round = round.or_else(|| self.lines.iter().filter_map(|line| line.round).max());
        let lines: Vec<_> = self.lines.iter().filter(|line| line.round == round).collect();
        let own = |line: &&Line| {
            measures::own_words(&line.written, &self.given(line.seat), &self.names(None))
        };
        let texts: Vec<_> = lines.iter().map(own).collect();
        let mut likeness = vec![Vec::new(); lines.len()];
        for Seat { persona, .. } in self.seats {
            let sections = persona.sections.iter();
            let sections = sections.filter(|is| all || !is.title.eq_ignore_ascii_case("holds"));
            let mut parts: Vec<_> = sections.map(|section| section.text.clone()).collect();
            parts.extend(all.then(|| persona.card.clone()));
            for (row, each) in likeness.iter_mut().zip(lab.likeness(&texts, &parts)?.rows) {
                row.push(each.iter().sum::<f32>() / each.len() as f32);
            }
        }
        let guesses = measures::speakers(&likeness).into_iter().zip(lines);
        Ok(guesses.map(|(guess, line)| guess == Some(line.seat)).collect())
    }

    fn faults(&self, counts: fn(Fault) -> bool) -> Vec<bool> {
        let faulty = |(at, line): (usize, &Line)| {
            let earlier: Vec<_> = self.lines[..at].iter().map(|line| &*line.text).collect();
            let others = self.names(Some(line.seat));
            measures::fault(&line.text, &line.written, &others, &earlier.join("\n"))
                .is_some_and(counts)
        };
        self.lines.iter().enumerate().map(faulty).collect()
    }

    /// Whether each turn after the first round takes up a sentence of another seat that its speaker
    /// was shown. Without `shown`, it is held against the latest one that the speaker was not.
    fn taken_up(&self, shown: bool) -> Vec<bool> {
        let takes_up = |(at, line): (usize, &Line)| {
            let (own, others): (Vec<_>, Vec<_>) =
                self.lines[..at].iter().partition(|other| other.seat == line.seat);
            let claims = others.iter().flat_map(|other| text::sentences(&other.written)).rev();
            let claims = claims.filter(|is| (measures::shared(is, &line.prompt) > 0.5) == shown);
            let claims: Vec<_> = claims.take(if shown { usize::MAX } else { 1 }).collect();
            let mut known =
                vec![self.case.question.clone(), self.given(line.seat), self.names(None).join(" ")];
            known.extend(own.iter().map(|line| line.text.clone()));
            measures::takes_up(&line.written, &claims, &known.join("\n"))
        };
        self.lines.iter().enumerate().filter(|(_, is)| is.round > Some(1)).map(takes_up).collect()
    }
}
