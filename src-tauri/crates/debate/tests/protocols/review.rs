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
    let file = WorkFile {
        name: "plan.md".into(),
        text: text.into(),
        unread: vec!["Figure 1".into()],
        ..WorkFile::default()
    };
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

fn findings(played: &Played, phase: Phase) -> Vec<&Finding> {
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
        setup.seats[0].capable = true;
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
        let mut reported: Vec<_> = findings(&played, Phase::Recommendation).iter().flat_map(|finding| [&[finding.number], &finding.merged[..]].concat()).collect();
        reported.sort();
        prop_assert_eq!(reported, (1..=made.len() as u32).collect::<Vec<_>>());
        for span in made.iter().flat_map(|finding| &finding.span) {
            prop_assert_eq!(&text[span.start as usize..span.end as usize], &span.quote);
        }
    }
}

#[test]
fn a_review_has_three_phases() {
    let played = Table::new(review(2, &[(None, 0)], &work(1), 999)).play();
    assert_eq!(played.closed_because(), "the panel has reported");
    insta::assert_snapshot!(played.outline);
}

#[test]
fn a_long_work_is_read_whole_by_everyone_before_any_profile() {
    let table = Table { reply: &varied, ..Table::new(review(3, &[], &work(4), 120)) };
    let played = table.play();
    for (voice, part) in (0..3).flat_map(|voice| (0..4).map(move |part| (voice, part))) {
        let prompts = played
            .prompts(|place| place.seat == format!("v{voice}") && place.phase == Phase::Review);
        let prompt =
            prompts.iter().find(|prompt| prompt.contains(&format!("store number {part}"))).unwrap();
        let at = |part: &str| prompt.find(part).unwrap();
        assert!(at("Part 0; Part 1; Part 2") < at("store number"));
        assert!(at("Is it cheap?") < at("store number") && at("store number") < at("secret"));
    }
    let (_, checked) = played.in_phase(Phase::Conclusion)[0];
    assert!(checked.starts_with("“So all of it is safe.” was held against"));
    let (_, read) = *played.in_phase(Phase::Report).last().unwrap();
    assert!(read.contains("Nobody could read, in plan.md: Figure 1."));
    assert_eq!(table.play_taking(1).read(), played.read());
}

#[test]
fn something_missing_is_searched_for_and_quotes_nothing() {
    for (answer, expected) in
        [(" Yes", (Some("a/b/deep.md, line 3"), Severity::Note)), (" No", (None, Severity::Major))]
    {
        let reply = |speech: &Speech| {
            Some(if prompt(speech).contains("A reviewer complains") {
                answer.into()
            } else {
                fresh(speech)
            })
        };
        let played = Table { reply: &reply, ..Table::new(review(2, &[], &work(1), 999)) }.play();
        let last = *findings(&played, Phase::Finding).last().unwrap();
        assert_eq!((last.elsewhere.as_deref(), last.severity), expected);
        assert!(last.span.is_none() && last.problem.starts_with("The work says nothing about"));
    }
}

#[test]
fn duplicates_credit_each_finder_and_a_lone_dissent_is_reported() {
    let merged =
        Table { likeness: &|_, _| 0.9, ..Table::new(review(2, &[], &work(2), 999)) }.play();
    let ranked = findings(&merged, Phase::Recommendation);
    assert!(ranked.iter().all(|finding| finding.voices == ["Voice0", "Voice1"]));

    let reply = |speech: &Speech| {
        Some(if speech.place.seat == "v2" {
            fresh(speech).replace(" agree,", " disagree,")
        } else {
            fresh(speech)
        })
    };
    let played =
        Table { reply: &reply, ..Table::new(review(3, &[(None, 0)], &work(1), 999)) }.play();
    let part = |label: &str| {
        let mut parts = played.in_phase(Phase::Report).into_iter();
        parts.find(|part| part.0.label.as_deref() == Some(label)).unwrap().1
    };
    assert!(part("Live disagreements").ends_with("For: Voice0 and Voice1. Against: Voice2."));
    assert!(part("Decisions that they force").starts_with("F1: The author has to decide"));
}

#[test]
fn a_severity_that_follows_the_order_of_the_scale_is_middling_and_verdicts_follow_findings() {
    let first_named = |speech: &Speech| {
        Some(if prompt(speech).contains("one of: note") { " note".into() } else { fresh(speech) })
    };
    let [swayed, firm] = [&first_named as &dyn Fn(&Speech) -> _, &|speech| Some(fresh(speech))]
        .map(|reply| Table { reply, ..Table::new(review(2, &[], &work(1), 999)) }.play());
    assert_eq!(
        [&swayed, &firm].map(|played| findings(played, Phase::Finding)[0].severity),
        [Severity::Minor, Severity::Major]
    );
    assert!(
        swayed.in_phase(Phase::Review)[0].1.starts_with("I accept")
            && firm.in_phase(Phase::Review)[0].1.starts_with("I ask for changes")
    );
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
        let prompt =
            &played.prompts(|place| place.seat == seat && place.phase == Phase::Research)[0];
        assert!(prompt.contains("It is free.") && prompt.contains("Voice0 vs Voice1 — Price."));
        assert_eq!(prompt.contains("Count coins."), seat == "v1");
    }
}

/// What each voice quotes, when the screen's answer to a sentence is `rating`.
fn quoted(setup: Setup, rating: fn(&str) -> Option<&str>) -> Vec<(String, String)> {
    let reply = |speech: &Speech| match speech.place.phase {
        Phase::Screen => rating(&speech.messages.last().unwrap().text).map(Into::into),
        _ => Some(fresh(speech)),
    };
    let likeness = |quote: &str, role: &str| {
        if quote.contains("coins") == role.contains("Role 1") { 0.6 } else { 0.2 }
    };
    let played = Table { reply: &reply, likeness: &likeness, ..Table::new(setup) }.play();
    assert!(played.in_phase(Phase::Notice).is_empty());
    let quote =
        |is: &Finding| Some((is.voices[0].clone(), text::one_line(&is.span.as_ref()?.quote)));
    findings(&played, Phase::Finding).into_iter().filter_map(quote).collect()
}

#[test]
fn a_suspect_sentence_goes_to_the_voice_with_the_nearest_role_and_no_voice_is_left_out() {
    let quotes = quoted(review(3, &[], &work(1), 999), |asked| {
        Some(if asked.contains("coins") || asked.contains("never") { " bad" } else { " good" })
    });
    let expected = [
        ("Voice0", "The store number 0 never fails."),
        ("Voice1", "It costs 0 coins (or less) to run a day."),
        ("Voice2", "The store number 0 never fails."),
    ];
    assert_eq!(quotes, expected.map(|(voice, quote)| (voice.into(), quote.into())));
}

#[test]
fn a_sound_text_has_one_sentence_quoted_and_a_bad_one_what_the_voices_have_room_for() {
    let sound = quoted(review(2, &[], &work(4), 999), |_| Some(" good"));
    assert!(sound.len() == 2 && sound[0].1 == sound[1].1);
    assert_eq!(quoted(review(2, &[], &work(4), 999), |_| Some(" bad")).len(), 4);
}

#[test]
fn voices_pick_their_own_passages_if_the_screen_fails_or_their_model_is_large() {
    assert_eq!(quoted(review(2, &[], &work(4), 999), |_| None).len(), 4);
    let mut setup = review(2, &[], &work(4), 999);
    setup.seats.iter_mut().for_each(|seat| seat.capable = true);
    assert!(quoted(setup, |_| panic!("nothing is screened")).len() >= 4);
}

#[test]
fn what_a_voice_reads_of_the_work_is_spared_the_penalty_on_repeats() {
    let played = Table::new(review(2, &[], &work(3), 10_000)).play();
    let speeches = played.speeches.iter().map(|(_, speech)| speech);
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
    let played = Table { reply: &doubting, ..Table::new(review(2, &[], &work(4), 120)) }.play();
    for words in ["It costs 1 coins", "So all of it is safe", "Part 0; Part 1"] {
        let speeches = played.speeches.iter().map(|(_, speech)| speech);
        let reading: Vec<_> =
            speeches.filter(|is| !is.may_repeat && prompt(is).contains(words)).collect();
        assert!(!reading.is_empty(), "{words}");
        assert!(reading.iter().all(|speech| speech.given.contains(words)), "{words}");
    }
}
