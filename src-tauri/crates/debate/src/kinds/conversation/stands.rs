//! Where each seat stands: its blind choice among the options, and a later change of mind.

use conclave_record::{Detail, Format, Phase, Stand, without_tags};
use minijinja::context;

use super::PROMPTS;
use crate::{
    prompt::{Form, Thread, Wording},
    script::{Script, each},
    table::{Cue, Flow, Move, Table},
};

/// How far a seat's leaning is moved away from that of a thinker with no teaching. Left as it is, a
/// small model makes the same choice under every persona.
const CONTRAST: f32 = 2.0;
/// The odds are kept within this, since a server may report only certainty.
const SUREST: f32 = 0.999;
/// A seat has changed its mind when its model is this sure that it has.
const PERSUADED: f32 = 0.8;

/// The log of the odds that a seat's model says yes to a course. Each is asked about alone, so no
/// order can favour one.
async fn odds(script: &mut Script<'_>, seat: usize, thread: &Thread, wording: Wording) -> f32 {
    let answer = script.work(seat, Phase::Decision, thread, wording, Form::yes_or_no()).await;
    let yes = answer.map_or(0.5, |answer| answer.chance_of("Yes")).clamp(1.0 - SUREST, SUREST);
    (yes / (1.0 - yes)).ln()
}

/// For each seat, how strongly its teaching calls for each course. No seat hears another.
pub async fn leanings(table: &mut Table<'_>, courses: &[String]) -> Vec<Vec<f32>> {
    let seats = &table.script.setup.seats;
    let first_with_model = |seat: usize| {
        seats.iter().position(|other| other.model == seats[seat].model).unwrap_or(seat)
    };
    let models: Vec<_> = (0..seats.len()).filter(|&seat| first_with_model(seat) == seat).collect();
    let own = table.chairs.iter().map(|chair| chair.thread.clone()).enumerate();
    let plain = models.iter().map(|&seat| (seat, table.plain_thinker()));
    let (threads, heard): (Vec<_>, _) = (own.chain(plain).collect(), table.later_words());
    let asked =
        threads.iter().flat_map(|thread| courses.iter().map(move |course| (thread, course)));
    let odds = each(&mut table.script, asked, 1, async |script, ((seat, thread), course)| {
        let values = context! { course => without_tags(course), heard => heard.clone() };
        odds(script, *seat, thread, PROMPTS.wording("calls_for", values)).await
    })
    .await;
    let rows: Vec<_> = odds.chunks(courses.len()).collect();
    let leaning = |seat: usize| {
        let plain = rows[seats.len() + models.partition_point(|&at| at < first_with_model(seat))];
        rows[seat].iter().zip(plain).map(|(own, plain)| own + CONTRAST * (own - plain)).collect()
    };
    (0..seats.len()).map(leaning).collect()
}

/// A middle course appeals to a model under any persona, which leaves nothing to debate. So the lead
/// that it has on average is taken from it, and it keeps the seats that are drawn to it more than that.
fn discount(leanings: &mut [Vec<f32>], middle: usize) {
    let lead = |row: &Vec<f32>| {
        let others = row.iter().enumerate().filter(|&(at, _)| at != middle);
        row[middle] - others.map(|(_, &leaning)| leaning).fold(f32::MIN, f32::max)
    };
    let mean = leanings.iter().map(lead).sum::<f32>() / leanings.len() as f32;
    leanings.iter_mut().for_each(|row| row[middle] -= mean.max(0.0));
}

/// Each seat takes the option that it leans to most, and picks among those that are level.
pub async fn choose(table: &mut Table<'_>) {
    let options = table.case.options.clone();
    if options.is_empty() {
        return;
    }
    let mut leanings = leanings(table, &options).await;
    if let Some(middle) = table.middle_option() {
        discount(&mut leanings, middle);
    }
    let chairs = table.chairs.iter().zip(&leanings).enumerate();
    let chosen = each(&mut table.script, chairs, 1, async |script, (seat, (chair, leaning))| {
        let most = leaning.iter().copied().fold(f32::MIN, f32::max);
        let level: Vec<_> = (0..options.len()).filter(|&at| leaning[at] == most).collect();
        let numbers: Vec<_> = (1..=level.len()).map(|number| number.to_string()).collect();
        let courses: Vec<_> = level.iter().map(|&at| options[at].clone()).collect();
        let (place, wording) = (
            script.work_place(seat, Phase::Decision),
            PROMPTS.wording("which", context! { courses }),
        );
        level[script.pick(place, &chair.thread, wording, &numbers).await.unwrap_or(0)]
    })
    .await;
    for (chair, option) in table.chairs.iter_mut().zip(chosen) {
        chair.stand = Some(option);
    }
    report(table, &[]).await;
}

/// Before a later round, each seat weighs the last claim of one that stands elsewhere. One that is
/// persuaded says what moved it. A small model is persuaded by anything, and so is not asked.
pub async fn reconsider(table: &mut Table<'_>) -> Flow<()> {
    if table.case.options.is_empty() {
        return Ok(());
    }
    let mut asked = Vec::new();
    for seat in table.present() {
        let chair = &table.chairs[seat];
        let is_free = chair.side.is_none() && !chair.moves.contains(&Move::Change);
        let against = |&turn: &usize| {
            let other = table.said[turn].seat;
            table.last_claim(other) == Some(turn) && table.differ(seat, other)
        };
        let turn = (0..table.said.len()).rfind(against);
        let Some(turn) = turn.filter(|_| is_free && table.script.setup.seats[seat].capable) else {
            continue;
        };
        let (said, mut thread) = (&table.said[turn], chair.thread.clone());
        thread.sees.push(said.key.clone());
        let values = context! {
            a => table.name(said.seat),
            rival => table.stand_of(said.seat),
            claim => said.point.clone(),
            heard => table.later_words(),
        };
        asked.push((seat, turn, thread, PROMPTS.wording("persuaded", values)));
    }
    let moved = each(&mut table.script, asked, 1, async |script, (seat, turn, thread, wording)| {
        let answer = script.work(seat, Phase::Decision, &thread, wording, Form::yes_or_no()).await;
        answer.filter(|answer| answer.chance_of("Yes") >= PERSUADED).map(|_| (seat, turn))
    })
    .await;
    let mut changes: Vec<(usize, usize)> = Vec::new();
    for (seat, turn) in moved.into_iter().flatten() {
        // Nobody follows a seat to where it no longer stands, or leaves one that has just joined it.
        let by = table.said[turn].seat;
        if changes.iter().all(|&(other, at)| other != by && table.said[at].seat != seat) {
            table.chairs[seat].stand = table.chairs[by].stand;
            changes.push((seat, turn));
        }
    }
    report(table, &changes).await;
    let cue =
        |&(seat, turn): &(usize, usize)| Cue::new(seat, Move::Change, Phase::Change, Some(turn));
    table.speak(changes.iter().map(cue).collect()).await.map(drop)
}

/// `changes` are the seats that have just moved, each with the turn that moved it.
async fn report(table: &mut Table<'_>, changes: &[(usize, usize)]) {
    let stand = |seat: usize| {
        let (own, option) = (&table.script.setup.seats[seat], table.chairs[seat].stand?);
        let change = changes.iter().find(|change| change.0 == seat);
        Some(Stand {
            seat: own.id.clone(),
            name: own.name.clone(),
            option: option as u32 + 1,
            text: table.case.options[option].clone(),
            moved_by: change.map(|&(_, turn)| table.name(table.said[turn].seat).into()),
        })
    };
    let stands = table.present().into_iter().filter_map(stand).collect();
    let label = match table.script.setup.format {
        Some(Format::Trial) => "What each would choose, whatever side they are given",
        _ => "Where they stand",
    };
    let place = table.script.place(Phase::Stands, Some(label));
    table.script.report(place, Detail::Stands { stands }).await;
}

/// The names of those who stand for each option.
pub fn backers<'a>(table: &Table<'a>) -> Vec<Vec<&'a str>> {
    let of = |option| {
        let seats = table.present().into_iter();
        seats
            .filter(|&seat| table.chairs[seat].stand == Some(option))
            .map(|seat| table.name(seat))
            .collect()
    };
    (0..table.case.options.len()).map(of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_middle_course_loses_only_the_lead_that_it_has_with_everyone() {
        let mut liked = [vec![1.0, 0.0, 2.0], vec![0.0, 1.0, 4.0]];
        discount(&mut liked, 2);
        assert_eq!(liked, [[1.0, 0.0, 0.0], [0.0, 1.0, 2.0]]);
        let mut disliked = [vec![3.0, 0.0, 0.0], vec![0.0, 1.0, 2.0]];
        discount(&mut disliked, 2);
        assert_eq!(disliked, [[3.0, 0.0, 0.0], [0.0, 1.0, 2.0]]);
    }
}
