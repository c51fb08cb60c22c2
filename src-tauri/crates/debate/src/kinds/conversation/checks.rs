//! The moderator's three checks. They rest on the embedder and the checker, and ask no seat's model.

use std::collections::BTreeMap;

use conclave_record::{Method, Relation};
use conclave_text as text;

use crate::table::{Move, Said, likeness};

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

/// How alike two points have to be.
struct Thresholds {
    /// To be one point, if the checker finds that they agree.
    reworded: f32,
    /// To be one point, or one view, if it only finds that they do not contradict each other.
    same_point: f32,
    same_view: f32,
    grounded: f32,
}

fn thresholds(method: Method) -> Thresholds {
    let [reworded, same_point, same_view, grounded] = match method {
        Method::Embedding => [0.5, 0.75, 0.7, 0.15],
        Method::Overlap => [0.3, 0.6, 0.5, 0.01],
    };
    Thresholds { reworded, same_point, same_view, grounded }
}

/// A round's points, with what the embedder and the checker make of them.
pub struct Points<'a> {
    pub said: &'a [Said],
    pub round: &'a [usize],
    pub method: Method,
    /// Of the pairs that could be compared, each with its earlier turn first.
    pub relations: BTreeMap<[usize; 2], Relation>,
}

impl Points<'_> {
    fn claims(&self) -> impl Iterator<Item = usize> + Clone {
        self.round.iter().copied().filter(|&turn| self.said[turn].kind != Move::Ask)
    }

    /// The claim that a turn answers, if that is another seat's.
    fn answered(&self, turn: usize) -> Option<usize> {
        let (own, said) = (&self.said[turn], self.said);
        own.target.filter(|&other| said[other].seat != own.seat && said[other].kind != Move::Ask)
    }

    /// Those on which a check may turn: each claim with the one that it answers, and with those like it.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let pairs = self.claims().flat_map(|turn| (0..turn).map(move |earlier| [earlier, turn]));
        pairs.filter(|&[earlier, turn]| {
            let is_alike = likeness(self.said, earlier, turn) >= thresholds(self.method).reworded;
            self.answered(turn) == Some(earlier)
                || (is_alike && self.said[earlier].kind != Move::Ask)
        })
    }

    pub fn relation(&self, a: usize, b: usize) -> Option<Relation> {
        self.relations.get(&[a.min(b), a.max(b)]).copied()
    }

    /// Opposed advice embeds almost alike, so likeness alone shows nothing.
    fn are_one(&self, a: usize, b: usize, alike: f32) -> bool {
        let rebuts =
            |a: usize, b| self.answered(a) == Some(b) && self.said[a].kind.opposes_its_target();
        let likeness = likeness(self.said, a, b);
        match self.relation(a, b) {
            Some(Relation::Agrees) => likeness >= thresholds(self.method).reworded,
            Some(Relation::Unrelated) => likeness >= alike && !rebuts(a, b) && !rebuts(b, a),
            Some(Relation::Contradicts) | None => false,
        }
    }

    pub fn share_a_view(&self, [a, b]: [usize; 2]) -> bool {
        self.are_one(a, b, thresholds(self.method).same_view)
    }

    /// Three turns that make the same point, the last of them in this round.
    pub fn repeated(&self) -> Option<[usize; 3]> {
        self.claims().find_map(|turn| {
            let same =
                |&other: &usize| self.are_one(turn, other, thresholds(self.method).same_point);
            let mut earlier = (0..turn).filter(same);
            Some([earlier.next()?, earlier.next()?, turn])
        })
    }

    fn assents(&self, turn: usize) -> bool {
        self.answered(turn).and_then(|other| self.relation(turn, other)) == Some(Relation::Agrees)
    }

    /// A turn that sets out to oppose another and then makes its point, and that other.
    pub fn feigned_dissent(&self) -> Option<[usize; 2]> {
        let feigns =
            |&turn: &usize| self.said[turn].kind.opposes_its_target() && self.assents(turn);
        self.claims().find(feigns).and_then(|turn| Some([turn, self.answered(turn)?]))
    }

    /// Whether the seats agreed without a struggle: every answer only assents, or all say one thing.
    pub fn agreed_too_easily(&self) -> bool {
        let pairs = self.claims().flat_map(|a| self.claims().map(move |b| (a, b)));
        let pairs: Vec<_> = pairs.filter(|&(a, b)| self.said[a].seat < self.said[b].seat).collect();
        let one_view = pairs.iter().all(|&(a, b)| self.share_a_view([a, b]));
        let answers: Vec<_> = self.claims().filter(|&turn| self.answered(turn).is_some()).collect();
        let all_assent = !answers.is_empty() && answers.iter().all(|&turn| self.assents(turn));
        !pairs.is_empty() && (one_view || all_assent)
    }
}

/// Whether every turn of the round has either left the user's situation or is mostly compliments.
pub fn gone_generic(said: &[Said], round: &[usize], method: Method) -> bool {
    let hollow = |said: &Said| {
        said.grounding < thresholds(method).grounded
            || text::count_mentions(&said.text, &PERFORMANCE) >= 2
    };
    !round.is_empty() && round.iter().all(|&turn| hollow(&said[turn]))
}
