use proptest::{prelude::*, test_runner::RngSeed};

use crate::table::*;

pub fn work(paragraphs: usize) -> String {
    let paragraph = |n| {
        format!(
            "## Part {n}\n\nThe store number {n} never fails. It costs {n} coins (or less)\nto run a day.\n\n"
        )
    };
    (0..paragraphs).map(paragraph).collect::<String>() + "## Conclusion\n\nSo all of it is safe.\n"
}

/// Every word of a voice's own holds "secret" and its number.
pub fn review(
    voices: usize,
    tensions: &[(Option<usize>, usize)],
    text: &str,
    budget: usize,
) -> Setup {
    let voice = |n: usize| Voice {
        id: format!("v{n}"),
        name: format!("Voice{n}"),
        role: format!("Role {n}"),
        profile: format!("Identity: secret{n}identity"),
        lens: format!("secret{n}lens"),
        questions: vec![format!("Is it secret{n}question?")],
        queries: vec![format!("secret{n}query")],
        adversary: n == 0,
        ..Voice::default()
    };
    let tensions = tensions
        .iter()
        .map(|&(a, b)| Tension { a, b, why: "Cost against safety.".into() })
        .collect();
    let cast = Cast { voices: (0..voices).map(voice).collect(), tensions, ..Cast::default() };
    let seat = |voice: &Voice| Seat::bare(&voice.id, &voice.name, "script");
    let file = WorkFile { name: "plan.md".into(), text: text.into(), ..WorkFile::default() };
    Setup {
        kind: Kind::Review,
        rounds: 1,
        seats: cast.voices.iter().map(seat).collect(),
        ..Setup::default()
    }
    .with_own(&Panel {
        cast,
        work: Work::new(vec![file], budget, &str::len),
        ask: Some("Is it cheap?".into()),
        sources: vec!["a".into()],
        ..Panel::default()
    })
}

/// With every voice on a model that picks its own passages.
pub fn large(mut setup: Setup) -> Setup {
    setup.seats.iter_mut().for_each(|seat| seat.whole = true);
    setup
}

pub fn part<'a>(played: &'a Played, label: &str) -> &'a str {
    let mut parts = played.in_phase(Phase::Report).into_iter();
    parts.find(|part| part.0.label.as_deref() == Some(label)).unwrap().1
}

pub fn findings(played: &Played, phase: Phase) -> Vec<&Finding> {
    let details = played.details(phase).into_iter();
    details.map(|is| if let Detail::Finding(found) = is { &**found } else { panic!() }).collect()
}

/// Takes a different option from place to place.
fn varied(speech: &Speech) -> Option<String> {
    let reply = fresh(speech);
    let Some(options) =
        speech.pattern.as_deref().filter(|pattern| pattern.starts_with(" (")).map(options)
    else {
        return Some(reply);
    };
    Some(reply.replacen(&options[0], &options[(speech.seed >> 20) as usize % options.len()], 1))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn voices_are_blind_and_no_finding_is_lost(
        voices in 2..6usize,
        pairs in proptest::collection::vec((0..6usize, 1..6usize), 0..4),
        paragraphs in 1..6usize,
        budget in 150..900usize,
        likeness in proptest::sample::select(&[0.3f32, 0.75, 0.9][..]),
        own_claims: bool,
        seed: u32,
    ) {
        let tensions: Vec<_> = pairs.iter().map(|&(a, step)| (Some(a % voices), (a + 1 + step % (voices - 1)) % voices)).collect();
        let text = work(paragraphs);
        let mut setup = Setup { seed, ..review(voices, &tensions, &text, budget) };
        setup.seats.iter_mut().step_by(2).for_each(|seat| seat.whole = true);
        setup.own["cast"]["claims"] = own_claims.then_some("It is safe.").into();
        let played = Table { reply: &varied, likeness: &|_, _| likeness, ..Table::new(setup) }.play();

        for (_, speech) in &played.speeches {
            let (seat, prompt) = (&speech.place.seat, prompt(speech));
            for other in (0..voices).filter(|other| *seat != format!("v{other}")) {
                prop_assert!(!prompt.contains(&format!("secret{other}")), "{seat} is shown a profile: {prompt}");
            }
            if !["Discussion", "Report"].contains(&&*speech.place.heading) {
                for (_, other) in played.speeches.iter().filter(|(_, other)| ![seat, MODERATOR].contains(&&*other.place.seat)) {
                    prop_assert!(!prompt.to_lowercase().contains(&mark(&other.place)), "{seat} is shown {:?}", other.place);
                }
            }
        }
        let made = findings(&played, Phase::Finding);
        let set_aside = findings(&played, Phase::SetAside);
        let mut reported: Vec<_> = findings(&played, Phase::Recommendation).iter().chain(&set_aside).flat_map(|finding| [&[finding.number], &finding.merged[..]].concat()).collect();
        reported.sort();
        prop_assert_eq!(reported, (1..=(made.len() + set_aside.len()) as u32).collect::<Vec<_>>());
        for span in made.iter().flat_map(|finding| &finding.span) {
            prop_assert_eq!(&text[span.start as usize..span.end as usize], &span.quote);
        }
    }
}

#[test]
fn a_review_has_three_phases() {
    let mut setup =
        review(2, &[(None, 0)], "The store never fails. It costs nine coins a day.", 999);
    setup.seats[0].whole = true;
    let played = Table::new(setup).play();
    assert_eq!(played.closed_because(), "the panel has reported");
    insta::assert_snapshot!(played.outline);
}

#[test]
fn a_long_work_is_read_whole_by_everyone_before_any_profile() {
    let unread = vec!["Not read in plan.md: Figure 1.".into()];
    let setup = Setup { unread, ..large(review(3, &[], &work(4), 120)) };
    let table = Table { reply: &varied, ..Table::new(setup) };
    let played = table.play();
    for (voice, part) in (0..3).flat_map(|voice| (0..4).map(move |part| (voice, part))) {
        let prompts = played
            .prompts(|place| place.seat == format!("v{voice}") && place.phase == Phase::Review);
        let mut own = prompts.iter().filter(|prompt| prompt.contains("secret"));
        let prompt = own.find(|prompt| prompt.contains(&format!("store number {part}"))).unwrap();
        let at = |part: &str| prompt.find(part).unwrap();
        assert!(at("Part 0; Part 1; Part 2") < at("store number"));
        assert!(at("Is it cheap?") < at("store number") && at("store number") < at("secret"));
    }
    let (_, checked) = played.in_phase(Phase::Conclusion)[0];
    assert!(checked.starts_with("“So all of it is safe.” was held against"));
    let (_, read) = *played.in_phase(Phase::Report).last().unwrap();
    assert!(read.contains("apart from what was not checked and what is named here."), "{read}");
    assert!(read.contains("Not read in plan.md: Figure 1."));
    assert_eq!(table.play_taking(1).read(), played.read());
}

/// Answers `answer` to a question that holds `asked`.
fn answering(asked: &'static str, answer: &'static str) -> impl Fn(&Speech) -> Option<String> {
    move |speech| {
        let is_it = speech.messages.last().unwrap().text.contains(asked);
        Some(if is_it { answer.into() } else { fresh(speech) })
    }
}

#[test]
fn what_is_called_missing_is_set_aside_if_the_work_has_it() {
    let omissions = |played: &Played| {
        [Phase::Recommendation, Phase::SetAside].map(|phase| {
            findings(played, phase).iter().filter(|is| is.kind == FindingKind::Omission).count()
        })
    };
    let setup = review(2, &[], &work(1), 999);
    for (answer, likeness, expected) in [(" Yes", 0.5, [0, 2]), (" No", 0.3, [2, 0])] {
        let reply = answering("A reviewer complains", answer);
        let asked = Table { reply: &reply, ..Table::new(large(setup.clone())) }.play();
        let small = Table { likeness: &|_, _| likeness, ..Table::new(setup.clone()) }.play();
        assert_eq!([omissions(&asked), omissions(&small)], [expected; 2]);
        for finding in findings(&small, Phase::SetAside) {
            assert!(
                finding.set_aside.as_ref().unwrap().contains("“The store number 0 never fails.”")
            );
            assert_eq!(finding.elsewhere.as_deref(), Some("plan.md, line 3"));
        }
    }
}

#[test]
fn an_objection_that_misreads_its_passage_is_set_aside_and_never_discussed() {
    let reply = answering("Answer with misread", " misread");
    let setup = large(review(2, &[(None, 0)], &work(1), 999));
    let played = Table { reply: &reply, ..Table::new(setup) }.play();
    assert!(
        findings(&played, Phase::Finding).is_empty() && played.in_phase(Phase::Clash).is_empty()
    );
    let why = findings(&played, Phase::SetAside)[0].set_aside.as_deref();
    assert_eq!(why, Some("The passage does not say what this takes it to say."));
    assert!(part(&played, "Summary").contains("panel found nothing that has to change."));
}

#[test]
fn duplicates_credit_each_finder() {
    let setup = large(review(2, &[], &work(1), 999));
    let merged = Table { likeness: &|_, _| 0.9, ..Table::new(setup) }.play();
    let ranked = findings(&merged, Phase::Recommendation);
    assert!(
        !ranked.is_empty() && ranked.iter().all(|finding| finding.voices == ["Voice0", "Voice1"])
    );
}

#[test]
fn a_lone_dissent_is_reported_only_if_its_reason_disputes_the_finding() {
    for (disputes, live) in
        [(" rejects", "For: Voice0 and Voice1. Against: Voice2."), (" shares", "None was left.")]
    {
        let reply = |speech: &Speech| {
            let reply = answering("share that criticism", disputes)(speech)?;
            Some(if speech.place.seat == "v2" {
                reply.replace(" agree,", " disagree,")
            } else {
                reply
            })
        };
        let setup = large(review(3, &[(None, 0)], &work(1), 999));
        let played = Table { reply: &reply, ..Table::new(setup) }.play();
        assert!(part(&played, "Live disagreements").ends_with(live));
        let decisions = part(&played, "Decisions that they force");
        assert_eq!(decisions.starts_with("F1: The author has to decide"), disputes == " rejects");
        let answers = played.prompts(|place| place.refers_to.is_some());
        assert!(answers.iter().all(|prompt| prompt.contains("It costs 0 coins")));
    }
}

#[test]
fn a_severity_that_follows_the_order_of_the_scale_is_middling_and_verdicts_follow_findings() {
    let setup = large(review(2, &[], &work(1), 999));
    let swayed =
        Table { reply: &answering("one of: note", " note"), ..Table::new(setup.clone()) }.play();
    let firm = Table::new(setup).play();
    assert_eq!(
        [&swayed, &firm].map(|played| findings(played, Phase::Finding)[0].severity),
        [Severity::Minor, Severity::Blocker]
    );
    assert!(swayed.in_phase(Phase::Review)[0].1.starts_with("I ask for changes, because of F1"));
    assert!(firm.in_phase(Phase::Review)[0].1.starts_with("I reject this work"));
}

#[test]
fn only_the_findings_that_outweigh_the_others_stay_major_and_they_lead_the_report() {
    let reply = |speech: &Speech| {
        let asked = &speech.messages.last().unwrap().text;
        let b = asked.split_once("Finding B:").map(|parts| parts.1);
        Some(b.map_or(fresh(speech), |b| {
            if b.contains("all of it is safe") { " B" } else { " A" }.into()
        }))
    };
    let played = Table { reply: &reply, ..Table::new(large(review(2, &[], &work(1), 999))) }.play();
    let ranked = findings(&played, Phase::Recommendation);
    let grave = ranked.iter().filter(|finding| finding.severity <= Severity::Major);
    assert_eq!((ranked.len(), grave.count()), (6, 3));
    assert_eq!(ranked[0].span.as_ref().unwrap().quote, "So all of it is safe.");
    let labels: Vec<_> = played.in_phase(Phase::Report).iter().flat_map(|it| &it.0.label).collect();
    assert_eq!(labels[..2], ["Your question", "Summary"]);
    assert!(part(&played, "Summary").lines().nth(1).unwrap().ends_with("“So all of it is safe.”"));
}

#[test]
fn the_user_corrects_the_adapted_cast() {
    let say = |lens: &str| Word::Say {
        text: format!(
            "Claims:\nIt is free.\nLenses:\n{lens}: Count coins.\nTensions:\nVoice0 vs Voice1 — Price."
        ),
    };
    let setup = Setup { asks: true, ..review(2, &[], &work(1), 999) };
    let played = Table { words: vec![say("Nobody"), say("voice1")], ..Table::new(setup) }.play();
    for seat in ["v0", "v1"] {
        let prompt = &played.prompts(|place| place.seat == seat && place.phase == Phase::Review)[0];
        assert!(prompt.contains("It is free.") && prompt.contains("Voice0 vs Voice1 — Price."));
        assert_eq!(prompt.contains("Count coins."), seat == "v1");
    }

    let setup = Setup { asks: true, ..review(2, &[], &work(1), 999) };
    let played = Table { words: vec![say("Nobody"), Word::Continue], ..Table::new(setup) }.play();
    let prompt = &played.prompts(|place| place.phase == Phase::Review)[0];
    assert!(prompt.contains("It is free.") && prompt.contains("Voice0 vs Voice1 — Price."));
    assert!(!prompt.contains("Count coins."), "only the stray line is dropped");
}

#[test]
fn what_a_voice_reads_of_the_work_is_spared_the_penalty_on_repeats() {
    let played = Table::new(large(review(2, &[], &work(3), 10_000))).play();
    let speeches = played.speeches.iter().map(|(_, speech)| speech).filter(|is| !is.may_repeat);
    let reading: Vec<_> = speeches.filter(|is| prompt(is).contains("It costs 1 coins")).collect();
    assert!(!reading.is_empty());
    assert!(reading.iter().all(|speech| speech.given.contains("It costs 1 coins")));
}

#[test]
fn a_long_works_outline_and_conclusion_are_spared_too() {
    // The conclusion is found unsupported, and so is written about.
    let doubting = |speech: &Speech| {
        let is_of_conclusion = speech.messages.last().unwrap().text.contains("all of it is safe");
        match speech.pattern.as_deref() {
            Some(" (Yes|No)") if is_of_conclusion => Some(" No".to_owned()),
            _ => varied(speech),
        }
    };
    let setup = large(review(2, &[], &work(4), 120));
    let played = Table { reply: &doubting, ..Table::new(setup) }.play();
    for words in ["It costs 1 coins", "So all of it is safe", "Part 0; Part 1"] {
        let speeches = played.speeches.iter().map(|(_, speech)| speech);
        let reading: Vec<_> =
            speeches.filter(|is| !is.may_repeat && prompt(is).contains(words)).collect();
        assert!(!reading.is_empty(), "{words}");
        assert!(reading.iter().all(|speech| speech.given.contains(words)), "{words}");
    }
}
