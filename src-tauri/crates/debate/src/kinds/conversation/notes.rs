//! The moderator's notes on a round. Code says who holds what, from the logged stands or in the
//! seats' own words. The model only names the question that is emerging, and is shown no names.

use conclave_record::{Phase, Relation};
use conclave_text as text;
use minijinja::context;

use super::{checks::Points, stands, wording};
use crate::table::{Move, Table, likeness};

pub struct Tension {
    /// The latest claims of the two seats that are furthest apart.
    pub turns: [usize; 2],
    pub text: String,
}

/// `pairs` are every two of the seats' latest claims.
pub async fn note_round(
    table: &mut Table<'_>,
    points: &Points<'_>,
    mut pairs: Vec<[usize; 2]>,
) -> Option<Tension> {
    let accord = |&[a, b]: &[usize; 2]| {
        let is = |relation| f32::from(points.relation(a, b) == Some(relation));
        likeness(&table.said, a, b) + is(Relation::Agrees)
            - is(Relation::Contradicts)
            - 3.0 * f32::from(table.differ(table.said[a].seat, table.said[b].seat))
    };
    pairs.sort_by(|a, b| accord(a).total_cmp(&accord(b)));
    let (apart, close) = (*pairs.first()?, *pairs.last()?);
    let quoted = |turns: [usize; 2]| {
        let quote = |turn: usize| {
            format!("{} says: “{}”", table.name(table.said[turn].seat), table.said[turn].point)
        };
        turns.map(quote).join(" ")
    };

    let backers = if table.has_sides() { Vec::new() } else { stands::backers(table) };
    let camps = backers.iter().zip(&table.case.options).filter(|camp| !camp.0.is_empty());
    let camp = |(names, option): (&Vec<&str>, &String)| {
        let verb = if names.len() == 1 { "stands" } else { "stand" };
        format!("{} {verb} for “{option}”", text::listed(names))
    };
    let tension = match camps.clone().map(camp).collect::<Vec<_>>() {
        camps if camps.len() > 1 => camps.join(" "),
        camps => match table.said.iter().rfind(|said| said.kind == Move::Pushback) {
            Some(said) if camps.len() == 1 => {
                format!(
                    "All chose alike, and {} pressed on it: “{}”",
                    table.name(said.seat),
                    said.point
                )
            }
            _ => quoted(apart),
        },
    };
    let convergence = match camps.clone().find(|camp| camp.0.len() > 1) {
        Some(shared) => Some(camp(shared)),
        None => (camps.clone().count() == 0 && points.share_a_view(close)).then(|| quoted(close)),
    };
    // Stands that have not moved since the last notes would only be repeated.
    let round = table.script.round;
    let has_moved = table.said.iter().any(|said| said.round == round && said.kind == Move::Change);
    let (stands_are_known, latest) = (camps.count() > 1 && round > 1 && !has_moved, quoted(apart));
    let mut desk = table.moderator_desk();
    desk.thread.sees.extend(table.keys(&apart));
    let claims = apart.map(|turn| table.said[turn].point.clone()).to_vec();

    // Where even the claims that are furthest apart agree, there is none.
    let tension = Some(tension).filter(|tension| Some(tension) != convergence.as_ref());
    if let Some(tension) = &tension {
        let text = if stands_are_known { &latest } else { tension };
        let place = table.place_on(&apart, Phase::Notes, Some("Tension"));
        table.script.remark(place, text).await;
    }
    if let Some(convergence) = convergence.filter(|_| !stands_are_known) {
        let place = table.place_on(&close, Phase::Notes, Some("Convergence"));
        table.script.remark(place, &convergence).await;
    }
    let place = table.script.place(Phase::Notes, Some("Emerging"));
    table.write(&mut desk, place, wording(table, "emerging", context! { claims }), 1).await;
    Some(Tension { turns: apart, text: tension? })
}
