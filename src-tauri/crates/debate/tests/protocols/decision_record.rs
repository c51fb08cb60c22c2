//! What a design debate takes from the user's words, and the record in which it ends.

use crate::{design::*, table::*};

const PROBLEM: &str = "We sell tea. It needs to keep orders. It cannot lose one. It has to print labels.\n\n\
    Say what we should build, and what labels will cost.";
const NOTES: &str =
    "The till is old. It has no API.\n\nWe print 300 labels at £0.25.\n\nWe like green.";
const BREACH: &str = "call the till through its API.";

/// A model that reads the brief well, and otherwise says what `own` says, or else anything.
fn reading(speech: &Speech, own: impl Fn(&Speech) -> Option<&'static str>) -> Option<String> {
    let (asked, opening) = (asked(speech), &*speech.opening);
    let read = match () {
        () if opening == "Kind:" && asked.starts_with("It ") => " requirement",
        () if opening == "Figures asked for:" && asked.contains("cost") => " the cost of labels",
        () if opening == "Unit:" => " cost",
        () if opening == "Kind:" && asked.contains("no API") => " limit",
        () => return Some(own(speech).map_or_else(|| fresh(speech), str::to_owned)),
    };
    Some(read.into())
}

fn shop() -> Setup {
    let notes = WorkFile { name: "notes.md".into(), text: NOTES.into(), ..WorkFile::default() };
    let with_notes = |design: &mut Design| {
        (design.files, design.read) = (vec![notes.name.clone()], vec![notes]);
    };
    Setup { question: PROBLEM.into(), ..debate(2, 1, with_notes) }
}

fn part(played: &Played, label: &str) -> String {
    let parts = played.in_phase(Phase::Synthesis).into_iter();
    let own = parts.filter(|(place, _)| place.label.as_deref() == Some(label));
    own.map(|part| part.1).collect::<Vec<_>>().join("\n")
}

fn against_the_till(a: &str, b: &str) -> Option<Relation> {
    let is_breach = a.contains("no API") && b.contains(BREACH);
    Some(if is_breach { Relation::Contradicts } else { Relation::Unrelated })
}

#[test]
fn the_result_says_what_was_not_read() {
    let unread = vec!["Not read in notes.pdf: Image (page 2).".to_owned()];
    let played =
        play(Setup { unread: unread.clone(), ..shop() }, &|speech| reading(speech, |_| None));
    assert_eq!(part(&played, "Not read"), unread[0]);
}

#[test]
fn requirements_and_facts_are_the_users_own_words_with_their_places() {
    let played = play(shop(), &|speech| reading(speech, |_| None));
    assert_eq!(
        played.in_phase(Phase::Requirements)[0].1,
        "R1 (major): It needs to keep orders.\nR2 (major): It cannot lose one.\nR3 (major): It has to print labels."
    );
    assert_eq!(
        played.in_phase(Phase::Facts)[0].1,
        "F1: “The till is old. It has no API.” (notes.md, line 1)\nF2: “We print 300 labels at £0.25.” (notes.md, line 3)\n\
         F3: “We like green.” (notes.md, line 5)"
    );
    let draft = mark(played.in_phase(Phase::Draft)[0].0);
    played.assert_shown(&draft, |at| at.phase == Phase::Proposal);
    played.assert_shown("keep to:\n“The till", |at| {
        [Phase::Coverage, Phase::Critique].contains(&at.phase)
    });
}

#[test]
fn an_item_is_pointed_out_with_its_label_and_no_figure_is_named_out_of_nowhere() {
    let reply = |speech: &Speech| {
        Some(match &*speech.opening {
            "Kind:" if asked(speech).starts_with("From the board") => " requirement".into(),
            "Figures asked for:" => " the yearly cost".into(),
            _ => fresh(speech),
        })
    };
    let question = "We sell tea. From the board: no clouds; no cards.".into();
    let played = play(Setup { question, ..debate(2, 1, |_| {}) }, &reply);
    let listed = "R1 (major): From the board: no clouds\nR2 (major): From the board: no cards";
    assert_eq!(played.in_phase(Phase::Requirements)[0].1, listed);
    assert_eq!(part(&played, "Figures"), "");
}

#[test]
fn a_list_goes_with_most_of_its_items_and_two_figures_in_one_name_are_parted() {
    let reply = |speech: &Speech| {
        Some(match &*speech.opening {
            "Kind:" if asked(speech).contains("orders") => " requirement".into(),
            "Figures asked for:" if asked(speech).contains("many") => {
                " the size of a day's files and the number of vans".into()
            }
            _ => fresh(speech),
        })
    };
    let question = "We sell tea.\n\n- All orders are kept.\n- Staff see orders.\n- Labels come out.\n\n\
        So far:\n\n- We lose orders.\n- We use paper.\n- We are two.\n\nSay how big the files are, and how many vans.";
    let played = play(Setup { question: question.into(), ..debate(2, 1, |_| {}) }, &reply);
    let listed = played.in_phase(Phase::Requirements)[0].1;
    assert!(listed.contains("Labels come out.") && !listed.contains("paper"), "{listed}");
    let units = played.speeches.iter().filter(|it| it.1.opening == "Unit:").map(|it| asked(&it.1));
    assert_eq!(Vec::from_iter(units), ["the size of a day's files", "the number of vans"]);
}

#[test]
fn a_correction_overrides_the_problem_and_its_files_in_every_later_prompt() {
    let text = "R1: It needs to keep orders.\nR2: It may lose a few.\n\
        F1: “The till is old. It has no API.” (notes.md, line 1)\nF2: We print 900 labels at £0.25.";
    let table = Table {
        reply: &|speech| reading(speech, |_| None),
        words: vec![Word::Say { text: text.into() }],
        ..Table::new(Setup { asks: true, ..shop() })
    };
    let played = table.play();
    for prompt in played.prompts(|place| place.round > 0) {
        for old in ["cannot lose one", "print labels", "300 labels"] {
            assert!(!prompt.contains(old), "{old} in {prompt}");
        }
    }
    played.assert_shown("900 labels", |at| at.phase == Phase::Proposal);
    let sums = played.prompts(|at| at.phase == Phase::Calculation);
    assert_eq!(sums.iter().filter(|prompt| prompt.contains("- We print 900 labels")).count(), 5);
    assert!(played.in_phase(Phase::Facts)[1].1.ends_with("£0.25.” (your correction)"));
}

#[test]
fn a_deleted_fact_is_struck_only_where_it_stood() {
    let text = "item,price\ntea,2\ngreen tea,25".into();
    let prices = WorkFile { name: "prices.csv".into(), text, ..WorkFile::default() };
    let setup = debate(2, 1, |design| {
        (design.files, design.read) = (vec![prices.name.clone()], vec![prices])
    });
    let words = vec![Word::Say { text: "F1: item,price\nF3: green tea,25".into() }];
    let played = Table { words, ..Table::new(Setup { asks: true, ..setup }) }.play();
    played.assert_shown("item,price\n\ngreen tea,25", |at| at.phase == Phase::Draft);
}

#[test]
fn what_breaks_a_limit_is_criticised_for_it_and_stays_out_of_the_result() {
    let own = |speech: &Speech| match speech.place.phase {
        Phase::Draft | Phase::Synthesis if speech.opening.is_empty() => {
            Some(" One script stores the orders. We call the till through its API.")
        }
        Phase::Coverage | Phase::Refinement
            if speech.place.seat == "security"
                && asked(speech).ends_with("Requirement: It has to print labels.") =>
        {
            Some(" call the till through its API.")
        }
        _ => None,
    };
    let reply = &|speech: &Speech| reading(speech, own);
    let played = Table { reply, relation: &against_the_till, ..Table::new(shop()) }.play();
    assert!(played.in_phase(Phase::Notice)[0].1.contains("API.” goes against F1"));
    assert!(played.prompts(|at| at.phase == Phase::Proposal).iter().all(|it| !it.contains(BREACH)));
    assert!(played.in_phase(Phase::Critique)[0].1.starts_with("This goes against F1, because"));
    assert!(verdicts(&played)[0].open_issues[0].starts_with("On R3, a design goes against F1"));
    assert_eq!(part(&played, "The design"), "One script stores the orders.");
    assert!(!part(&played, "Requirements coverage").contains(BREACH));
    let rejected = format!("Rejected: To ensure {BREACH} (Security Engineer; it goes against F1)");
    assert!(part(&played, "Key decisions").ends_with(&rejected));

    // The checker's word alone is not enough.
    let doubting = &|speech: &Speech| match asked(speech).contains("impossible or forbidden") {
        true => Some(" No".into()),
        false => reply(speech),
    };
    let played =
        Table { reply: doubting, relation: &against_the_till, ..Table::new(shop()) }.play();
    assert!(
        played.in_phase(Phase::Notice).is_empty() && verdicts(&played)[0].open_issues.is_empty()
    );
}

#[test]
fn each_decision_says_what_was_rejected() {
    let decisions = |setup, ways: &'static str| {
        let own = |speech: &Speech| (speech.opening == "Chosen:").then_some(ways);
        let played = play(setup, &|speech| reading(speech, own));
        assert!(played.prompts(|_| true).iter().all(|prompt| !prompt.contains("radio beacon")));
        part(&played, "Key decisions")
    };
    for (ways, chosen) in [
        (" Read the till's orders.\nRejected: Calling the till.", "Read the till's orders."),
        (" Fit a radio beacon.\nRejected: Calling the till.", "Keep to this limit."),
        (" Read 40 tills.\nRejected: Calling the till.", "Keep to this limit."),
    ] {
        let said = decisions(shop(), ways);
        let expected = format!("Chosen: {chosen} (Generalist)\nRejected: Calling the till.");
        assert!(said.ends_with(&expected), "{said}");
    }
    assert!(!decisions(shop(), " Read the till.\nRejected: Texting a porter.").contains("porter"));
    let unlimited = decisions(Setup { question: PROBLEM.into(), ..debate(2, 1, |_| ()) }, "");
    assert_eq!(["Chosen: ", "Rejected: "].map(|it| unlimited.matches(it).count()), [3, 3]);
}

#[test]
fn the_result_takes_the_line_that_draws_on_the_users_facts_and_brings_in_no_product() {
    let chosen = |lines: [&'static str; 2]| {
        let own = |speech: &Speech| {
            let is_line = [Phase::Coverage, Phase::Refinement].contains(&speech.place.phase);
            is_line.then(|| lines[usize::from(speech.place.seat == "security")])
        };
        part(&play(shop(), &|speech| reading(speech, own)), "Requirements coverage")
    };
    let [plain, grounded] = [" it, we run a job.", " it, we read the old till."];
    let coverage = chosen([plain, grounded]);
    assert!(
        coverage.contains("Security Engineer: To ensure it, we read the old till."),
        "{coverage}"
    );
    let foreign = " that, we copy the old till to Dropbox.";
    assert!(!chosen([foreign, plain]).contains("Dropbox"));
}

#[test]
fn a_refinement_that_makes_a_line_worse_is_not_taken() {
    let own = |speech: &Speech| {
        (speech.place.phase == Phase::Refinement).then_some(" call the till through its API.")
    };
    let reply = &|speech: &Speech| reading(speech, own);
    let played = Table { reply, relation: &against_the_till, ..Table::new(shop()) }.play();
    let refinements = played.in_phase(Phase::Refinement);
    assert_eq!(
        Vec::from_iter(refinements.iter().map(|it| it.1)),
        ["The design stands as it was."; 2]
    );
}

#[test]
fn a_cost_is_given_with_codes_arithmetic_or_not_at_all() {
    let played = |bill: fn(u32) -> &'static str| {
        let own = |speech: &Speech| {
            (speech.opening == "The bill:").then(|| bill(speech.place.order / ORDER_STEP))
        };
        play(shop(), &|speech| reading(speech, own))
    };
    let agreed = played(|_| "\n- Sticky labels, one a parcel: 300 labels × £0.25");
    assert_eq!(
        part(&agreed, "Figures"),
        "The cost of labels: £75\nSticky labels: 300 labels × £0.25 = £75"
    );
    agreed.assert_shown("- Sticky labels", |at| at.phase == Phase::Coverage);
    let invented = played(|_| "\n- Labels: 400 labels × £0.25");
    assert!(part(&invented, "Figures").starts_with("No figure is given for the cost of labels"));
}

#[test]
fn what_goes_wrong_today_is_kept_out_of_the_bill() {
    let question =
        "We send 300 parcels at £2; 9% are lost, at £45 each. Say what parcels cost.".into();
    let reply = |speech: &Speech| {
        Some(match &*speech.opening {
            "Figures asked for:" => " the cost of parcels".into(),
            "Unit:" => " cost".into(),
            "Kind:" if asked(speech).ends_with("£45") => " loss".into(),
            "Kind:" if asked(speech).ends_with("£2") => " price".into(),
            _ => fresh(speech),
        })
    };
    let played = play(Setup { question, ..debate(2, 1, |_| {}) }, &reply);
    let mut bills = played.prompts(|at| at.phase == Phase::Calculation);
    bills.retain(|prompt| prompt.contains("What is the cost of parcels?"));
    assert!(!bills.is_empty());
    assert!(bills.iter().all(|bill| bill.contains("300 parcels at £2\n") && !bill.contains("9%")));
}

#[test]
fn a_tables_columns_name_its_rows_and_no_prose_after_it() {
    let file = |name: &str, text: &str| WorkFile {
        name: name.into(),
        text: text.into(),
        ..WorkFile::default()
    };
    let read =
        vec![file("a.csv", "item,price_eur\nlabel,0.25"), file("b.md", "We print 1,200 labels.")];
    let setup = debate(2, 1, |design| {
        (design.files, design.read) = (read.iter().map(|it| it.name.clone()).collect(), read)
    });
    let played = play(Setup { question: PROBLEM.into(), ..setup }, &|it| reading(it, |_| None));
    let notes = "- item: label; price_eur: EUR 0.25\n- We print 1,200 labels.";
    assert!(
        played.prompts(|at| at.phase == Phase::Calculation).iter().any(|it| it.contains(notes))
    );
}

#[test]
fn a_row_keeps_its_columns_below_a_title_and_after_a_short_row() {
    let text = "Price list,\n\nitem,price_eur\n3 samples\nlabel,0.25".into();
    let prices = WorkFile { name: "prices.csv".into(), text, ..WorkFile::default() };
    let setup = debate(2, 1, |design| {
        (design.files, design.read) = (vec![prices.name.clone()], vec![prices])
    });
    let played = play(Setup { question: PROBLEM.into(), ..setup }, &|it| reading(it, |_| None));
    let sums = played.prompts(|at| at.phase == Phase::Calculation);
    assert!(sums.iter().any(|it| it.contains("- item: label; price_eur: EUR 0.25")));
}

#[test]
fn any_other_figure_is_one_formula_in_the_unit_that_was_asked_for() {
    let reply = |speech: &Speech| {
        Some(match &*speech.opening {
            "Figures asked for:" if asked(speech).contains("hours") => {
                " the hours of upload".into()
            }
            "Unit:" => " hours".into(),
            "It is" => " the size over the speed.\nFormula: 90 GB / 20 Mbit/s\nIn:".into(),
            _ => fresh(speech),
        })
    };
    let question = "We hold 90 GB. The line carries 20 Mbit/s. How many hours is an upload?".into();
    assert_eq!(
        part(&play(Setup { question, ..debate(2, 1, |_| {}) }, &reply), "Figures"),
        "The hours of upload: 10 hours\nThe size over the speed: 90 GB ÷ 20 Mbit/s = 10 hours"
    );
}

#[test]
fn the_diagram_has_each_part_once_and_only_whole_flows_of_the_design_with_true_figures() {
    let own = |speech: &Speech| match &*speech.opening {
        "The flows:" => Some(
            "\n- Old till -> Disk: orders.\n- Disk -> Till: totals.\n- Till -> Disk: again.\
             \n- Van -> Van: tea.\n- Old till -> Sales disk: sales.\n- Script -> Manager: a report.\n- Disk -> Bank: £9,000.\n- Disk -> Cut: of",
        ),
        "Old till:" | "Disk:" => Some(" works."),
        _ if prompt(speech).contains("Write the final design") => {
            Some(" The old till writes its orders and totals to a disk, and a van takes the tea.")
        }
        _ => None,
    };
    let design = part(&play(shop(), &|speech| reading(speech, own)), "The design");
    let drawn =
        "\nOld till: Works.\nDisk: Works.\n1. Old till → Disk: orders\n2. Disk → Old till: totals";
    assert!(design.ends_with(drawn), "{design}");
}

#[test]
fn the_quick_depth_keeps_the_voice_for_simplicity_with_its_hint() {
    let mut setup = debate(3, 1, |_| {});
    setup.seats.insert(0, Seat { id: "first".into(), ..setup.seats[0].clone() });
    let hints = vec![None, None, Some("Locks.".into()), Some("Less.".into())];
    let quick =
        kinds::design::Depth::Quick.apply(setup, Design { tool_hints: hints, ..Design::default() });
    let seats: Vec<_> = quick.seats.iter().map(|seat| &*seat.id).collect();
    assert_eq!(seats, ["first", "architect", "kiss", "generalist"]);
    assert_eq!(quick.own::<Design>().unwrap().tool_hints, [None, None, Some("Less.".into())]);
}
