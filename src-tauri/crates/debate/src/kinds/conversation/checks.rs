//! The moderator's three checks. They rest on measures made by code, and ask no model.

use conclave_record::Method;
use conclave_text as text;

use crate::table::{Move, Said, likeness};

const NEGATIONS: [&str; 11] = [
    "not",
    "never",
    "cannot",
    "don't",
    "doesn't",
    "can't",
    "won't",
    "shouldn't",
    "mustn't",
    "isn't",
    "nothing",
];
/// Opposed advice embeds almost alike, so it has to be told apart by its words.
const OPPOSITES: [[&[&str]; 2]; 5] = [
    [&["stay", "staying", "remain", "keep"], &["go", "going", "leave", "leaving", "quit", "move"]],
    [&["accept", "take", "yes"], &["refuse", "decline", "reject"]],
    [&["tell", "speak", "confess"], &["silent", "hide", "conceal"]],
    [&["right", "good", "wise"], &["wrong", "bad", "foolish"]],
    [&["buy", "spend"], &["sell", "save"]],
];
const ASSENT: [&str; 8] = [
    "i agree",
    "i fully agree",
    "i completely agree",
    "you are right",
    "you're right",
    "we agree",
    "well said",
    "i concur",
];
const DISSENT: [&str; 8] =
    ["but", "however", "yet", "disagree", "wrong", "mistake", "mistaken", "although"];
const PERFORMANCE: [&str; 9] = [
    "great question",
    "thank you",
    "wonderful",
    "beautifully",
    "profound",
    "fascinating",
    "esteemed",
    "dear colleague",
    "as an ai",
];

struct Thresholds {
    same_point: f32,
    same_view: f32,
    grounded: f32,
}

fn thresholds(method: Method) -> Thresholds {
    match method {
        Method::Embedding => Thresholds { same_point: 0.75, same_view: 0.7, grounded: 0.15 },
        Method::Overlap => Thresholds { same_point: 0.6, same_view: 0.5, grounded: 0.01 },
    }
}

/// Whether two alike points come down on the same side.
pub fn same_side(said: &[Said], a: usize, b: usize) -> bool {
    let rebuts =
        |a: usize, b: usize| said[a].target == Some(b) && said[a].kind.opposes_its_target();
    let (first, second) = (&said[a].point, &said[b].point);
    let negated = |point: &str| text::mentions(point, &NEGATIONS);
    let leaning = |point: &str, [one, other]: [&[&str]; 2]| {
        i8::from(text::mentions(point, one)) - i8::from(text::mentions(point, other))
    };
    let opposite =
        OPPOSITES.into_iter().any(|pair| leaning(first, pair) * leaning(second, pair) < 0);
    // "Do not leave" and "stay" are one side.
    !rebuts(a, b) && !rebuts(b, a) && opposite == (negated(first) != negated(second))
}

/// Three turns that make the same point, the last of them among `round`.
pub fn repeated_point(said: &[Said], round: &[usize], method: Method) -> Option<[usize; 3]> {
    let claims = |turn: usize| said[turn].kind != Move::Ask;
    round.iter().filter(|&&turn| claims(turn)).find_map(|&turn| {
        let same = |&other: &usize| {
            claims(other)
                && likeness(said, turn, other) >= thresholds(method).same_point
                && same_side(said, turn, other)
        };
        let mut earlier = (0..turn).filter(same);
        Some([earlier.next()?, earlier.next()?, turn])
    })
}

/// Whether the seats agreed without a struggle: every answer only assents, or all say one thing.
pub fn agreed_too_easily(said: &[Said], round: &[usize], method: Method) -> bool {
    let claims: Vec<_> =
        round.iter().copied().filter(|&turn| said[turn].kind != Move::Ask).collect();
    let pairs = claims.iter().flat_map(|&a| claims.iter().map(move |&b| (a, b)));
    let pairs: Vec<_> = pairs.filter(|&(a, b)| said[a].seat < said[b].seat).collect();
    let one_view = pairs.iter().all(|&(a, b)| {
        likeness(said, a, b) >= thresholds(method).same_view && same_side(said, a, b)
    });
    let answers: Vec<_> =
        claims.iter().map(|&turn| &said[turn]).filter(|said| said.target.is_some()).collect();
    let assents =
        |said: &&Said| text::mentions(&said.text, &ASSENT) && !text::mentions(&said.text, &DISSENT);
    !pairs.is_empty() && (one_view || (!answers.is_empty() && answers.iter().all(assents)))
}

/// Whether every turn of the round has either left the user's situation or is mostly compliments.
pub fn gone_generic(said: &[Said], round: &[usize], method: Method) -> bool {
    let hollow = |said: &Said| {
        said.grounding < thresholds(method).grounded
            || text::count_mentions(&said.text, &PERFORMANCE) >= 2
    };
    !round.is_empty() && round.iter().all(|&turn| hollow(&said[turn]))
}
