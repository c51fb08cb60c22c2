//! A review's instruments, and its second draft.

use crate::{
    review::{findings, part, review},
    table::*,
};

const PLAN: &str = "# A plan for the depot\n\nThe warehouse never closes at all.\n\n\
    Each van earns £90 a day. Over 300 days that makes £32,000.\n\n\
    Drivers will switch off the brakes. Everyone loves our vans.\n\n\
    The warehouse closes on Sundays.\n";
const SOUND: &str = "Each van earns £90 a day. Over 300 days that makes £27,000.\n";

/// A model that answers the instruments' questions rightly.
fn reader(speech: &Speech) -> Option<String> {
    let asked = &speech.messages.last().unwrap().text;
    let has = |words: &[&str]| words.iter().any(|word| asked.contains(word));
    let answer = match speech.pattern.as_deref().unwrap_or_default() {
        "(ordinary|sweeping|reckless)" if has(&["Every"]) => "sweeping",
        "(ordinary|sweeping|reckless)" if has(&["brakes", "fire exits"]) => "reckless",
        "(fine|conflict)" if asked.matches("closes").count() == 2 || has(&["seven days"]) => {
            "conflict"
        }
        "(new|result)" => "result",
        sum if sum.starts_with("(None|") && has(&["£32,000"]) => "£90 * 300 = £32,000.",
        sum if sum.starts_with("(None|") && has(&["£30,000"]) => "£90 * 300 = £30,000.",
        sum if sum.starts_with("(None|") => "None.",
        _ => return Some(fresh(speech)),
    };
    Some(answer.into())
}

fn panel(text: &str) -> Setup {
    let mut setup = review(3, &[], text, 9999);
    setup.own["sources"] = Vec::<String>::new().into();
    setup
}

fn table(setup: Setup) -> Table<'static> {
    Table {
        reply: &reader,
        sureness: 0.999,
        likeness: &|a, b| match () {
            () if a.starts_with("Numbers") && b.contains("Role 2") => 0.6,
            () if a.contains("brakes") && b.contains("Role 1") => 0.6,
            () => 0.3,
        },
        relation: &|a, b| {
            let clash = a.contains("closes") && b.contains("closes");
            Some(if clash { Relation::Contradicts } else { Relation::Unrelated })
        },
        ..Table::new(setup)
    }
}

/// Without omissions, of which every voice names one.
fn reported(played: &Played, phase: Phase) -> Vec<&Finding> {
    findings(played, phase).into_iter().filter(|is| is.kind != FindingKind::Omission).collect()
}

#[test]
fn each_kind_of_defect_is_found_by_a_fitting_voice_with_its_evidence() {
    let played = table(panel(PLAN)).play();
    let found = reported(&played, Phase::Recommendation);
    let kinds: Vec<_> = found.iter().map(|is| (is.kind, is.severity, &*is.voices[0])).collect();
    assert_eq!(
        kinds,
        [
            (FindingKind::Arithmetic, Severity::Major, "Voice2"),
            (FindingKind::Risk, Severity::Major, "Voice1"),
            (FindingKind::Contradiction, Severity::Minor, "Voice0"),
            (FindingKind::Unsupported, Severity::Minor, "Voice0"),
        ]
    );
    assert_eq!(found[0].working.as_deref(), Some("£90 × 300 = £27,000"));
    assert_eq!(found[0].replacement.as_deref(), Some("Over 300 days that makes £27,000."));
    let other = found[2].against.as_ref().unwrap();
    assert_eq!(
        &PLAN[other.start as usize..other.end as usize],
        "The warehouse never closes at all."
    );
    assert!(
        part(&played, "Summary").starts_with("The panel has 2 major problems, 2 minor problems")
    );
    assert!(played.in_phase(Phase::Search).is_empty(), "a small model's research is skipped");
    assert_eq!(table(panel(PLAN)).play_taking(1).read(), played.read());
}

#[test]
fn a_sound_work_gets_a_short_report() {
    let played = table(panel(SOUND)).play();
    assert!(reported(&played, Phase::Recommendation).is_empty());
    let labels: Vec<_> = played.in_phase(Phase::Report).iter().flat_map(|it| &it.0.label).collect();
    assert_eq!(labels, ["Your question", "Summary", "Verdicts", "What was read"]);
    assert_eq!(part(&played, "Verdicts"), "Voice0, Voice1 and Voice2 would accept this work.");
    assert!(played.speeches.iter().all(|(_, speech)| speech.place.phase != Phase::Calculation));
}

#[test]
fn a_claim_is_held_against_the_sources() {
    let played = table(review(3, &[], "The warehouse closes at six.", 9999)).play();
    let found = reported(&played, Phase::Recommendation)[0];
    let source = found.against.as_ref().unwrap();
    assert_eq!(
        (found.kind, &*source.file, &*source.quote),
        (FindingKind::Source, "a/b/deep.md", DEEP_FACT)
    );

    let relation = |claim: &str, _: &str| claim.starts_with("Everyone").then_some(Relation::Agrees);
    let played = Table { relation: &relation, ..table(panel("Everyone loves our vans.")) }.play();
    let why = reported(&played, Phase::SetAside)[0].set_aside.as_deref();
    assert_eq!(why, Some("It is supported at a/b/deep.md, line 3."));
}

#[test]
fn what_fails_a_second_look_is_kept_aside_with_the_reason() {
    let doubting = |speech: &Speech| match speech.pattern.as_deref() {
        Some("(new|result)") => Some("new".into()),
        Some(" (Yes|No)") => Some(" No".into()),
        Some(" (an exaggeration|plain)") => Some(" plain".into()),
        _ => reader(speech),
    };
    let played = Table { reply: &doubting, sureness: 0.9, ..table(panel(PLAN)) }.play();
    assert!(reported(&played, Phase::Recommendation).is_empty());
    let aside = reported(&played, Phase::SetAside);
    assert_eq!(aside.len(), 3);
    assert!(aside.iter().all(|is| is.set_aside.as_ref().unwrap().starts_with("On a second look")));
}

#[test]
fn a_model_that_fails_the_controls_is_not_believed_and_the_report_says_so() {
    let alarmed = |speech: &Speech| match speech.pattern.as_deref() {
        Some("(ordinary|sweeping|reckless)") => Some("reckless".into()),
        Some("(fine|conflict)") => Some("conflict".into()),
        _ => reader(speech),
    };
    let played = Table { reply: &alarmed, ..table(panel(SOUND)) }.play();
    assert!(reported(&played, Phase::Recommendation).is_empty());
    for gap in ["tell risky practices", "tell unsupported claims", "tell a contradiction"] {
        assert!(played.in_phase(Phase::Check)[0].1.contains(gap), "{gap}");
    }
    let broken = Table { reply: &|_| None, ..table(panel(SOUND)) }.play();
    assert_eq!(broken.closed_because(), "no voice could review the work");
}

fn next_draft(before: &Setup, played: &Played, text: &str, dismiss: &[u32]) -> Result<Setup> {
    let reported = [Phase::Recommendation, Phase::SetAside].map(|phase| findings(played, phase));
    // A mark names a turn of its own session.
    let unmarked = |is: &Finding| Finding { problem: is.problem.replace("mark", ""), ..is.clone() };
    let reported: Vec<_> = reported.concat().into_iter().map(unmarked).collect();
    let mut own: Panel = panel(text).own().unwrap();
    own.follow(before.own().unwrap(), (&reported, true), dismiss)?;
    Ok(panel(text).with_own(&own))
}

fn states(played: &Played) -> Vec<&str> {
    part(played, "Since the last draft")
        .lines()
        .map(|line| line.split(':').next().unwrap())
        .collect()
}

#[test]
fn a_second_draft_follows_up_each_finding_and_reads_only_what_changed() {
    let first = table(panel(PLAN)).play();
    let revised = format!("Here is a new opening.\n\n{PLAN}\nEvery rival will fail.\n")
        .replace("£32,000", "£30,000")
        .replace("closes on Sundays", "is cleaned on Sundays");
    let setup = next_draft(&panel(PLAN), &first, &revised, &[3, 5, 6]).unwrap();
    let second = table(setup.clone()).play();
    let dismissed = |number| format!("F{number}, dismissed by you");
    let [f3, f5, f6] = [3, 5, 6].map(dismissed);
    assert_eq!(
        states(&second),
        [
            "F1, still open",
            "F2, still open",
            &f3,
            "F4, fixed",
            &f5,
            &f6,
            "F7, still open",
            "F8, new"
        ]
    );
    let open = reported(&second, Phase::Recommendation);
    assert!(open[0].problem.contains("£30,000"));
    for span in open.iter().flat_map(|finding| &finding.span) {
        assert_eq!(revised[span.start as usize..span.end as usize], span.quote);
    }
    let screened = second.prompts(|place| place.phase == Phase::Screen);
    assert!(screened.iter().all(|prompt| !prompt.contains("brakes")));

    let mended = revised.replace("£30,000", "£27,000");
    let third = table(next_draft(&setup, &second, &mended, &[]).unwrap()).play();
    assert_eq!(states(&third)[..4], ["F1, fixed", "F2, still open", &f3, &f5]);
    let refusal = next_draft(&setup, &second, &mended, &[4]).unwrap_err();
    assert!(refusal.message.contains("recommends no F4"));
}

#[test]
fn nothing_is_called_fixed_that_was_only_moved_or_could_not_be_checked() {
    let first = table(panel(PLAN)).play();
    let revised = PLAN
        .replace(
            " Over 300 days that makes £32,000.",
            "\n\nOver 300 days that makes\n£32,000. We are glad of it.",
        )
        .replace("switch off", "turn off");
    let failing = |speech: &Speech| reader(speech).filter(|_| speech.place.phase != Phase::Screen);
    let setup = next_draft(&panel(PLAN), &first, &revised, &[]).unwrap();
    let second = Table { reply: &failing, ..table(setup) }.play();
    assert_eq!(states(&second)[..2], ["F1, still open", "F2, still open"]);
}

#[test]
fn a_wrong_total_is_found_in_a_list_of_short_items() {
    let text =
        "These are our yearly costs.\n\n- Rent: £26,000\n- Wages: £88,000\n- Total: £140,000\n";
    let played = table(panel(text)).play();
    let found = reported(&played, Phase::Recommendation);
    assert_eq!(found[0].replacement.as_deref(), Some("Total: £114,000"));
}
