//! A design debate's facts, draft and decision record.

use conclave_record::{
    Blueprint, Calculation, Component, Decision, Detail, Fact, Flow, MODERATOR, Phase, Place,
    RemarkView, Section, TurnPlace, Working,
};

use super::*;
use crate::diagram::Diagram;

pub fn debate() -> SessionView {
    let is_design = |one: &&SessionView| one.summary.kind.about().layout == Layout::Design;
    SESSIONS.iter().find(is_design).unwrap().clone()
}

fn with(phase: Phase, section: Section, text: &str, detail: Option<Detail>) -> SessionView {
    let (mut session, label) = (debate(), Some("the part".into()));
    let place =
        Place { seat: MODERATOR.into(), round: 1, phase, section, label, ..Place::default() };
    let place = TurnPlace::new("added", &place);
    session.remarks.push(RemarkView { place, text: text.into(), detail });
    session
}

fn ending_in(detail: Detail) -> SessionView {
    with(Phase::Synthesis, Section::Synthesis, &detail.text(), Some(detail))
}

fn blueprint(names: &[&str], flows: &[(usize, usize)], what: &str) -> Blueprint {
    let part = |name: &&str| Component { name: name.to_string(), job: "Works.".into() };
    Blueprint {
        parts: names.iter().map(part).collect(),
        flows: flows.iter().map(|&(from, to)| Flow { from, to, what: what.into() }).collect(),
    }
}

#[track_caller]
fn assert_shows(session: &SessionView, path: &str, expected: &str) {
    let (_, file) = folder_files(session).into_iter().find(|(name, _)| name == path).unwrap();
    for markdown in [file, single::markdown(session)] {
        assert!(markdown.contains(expected), "{markdown}");
    }
}

/// The attributes of each element with this name.
fn elements(page: &str, name: &str) -> Vec<std::collections::HashMap<String, String>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let attributes = |token| match token {
        Token::StartTag(tag) if text(&tag.name) == name => {
            Some(tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect())
        }
        _ => None,
    };
    Tokenizer::new(page).map(std::result::Result::unwrap).filter_map(attributes).collect()
}

#[test]
fn facts_decisions_and_calculations_have_their_shapes() {
    let fact = Fact { number: 1, text: "A text is 4p.".into(), place: "a_b.md, line 3".into() };
    let facts = with(Phase::Facts, Section::Setup, "F1", Some(Detail::Facts { items: vec![fact] }));
    assert_shows(&facts, "progress.md", "\n- F1: “A text is 4p.” (a_b.md, line 3)\n");

    let [subject, chosen, by, rejected] =
        ["R2: Once.", "A key.", "Ada", "A queue."].map(String::from);
    let items = vec![Decision { subject, chosen, by, rejected }];
    let expected = "\n**R2: Once.**\n\n- **Chosen:** A key. (Ada)\n- **Rejected:** A queue.\n";
    assert_shows(&ending_in(Detail::Decisions { items }), "synthesis.md", expected);

    let [label, sum, result] = ["Texts", "300 × $0.04", "$12"].map(String::from);
    let steps = vec![Working { label, sum, result }];
    let items = vec![Calculation { what: "A month".into(), steps, result: "$12".into() }];
    let expected = "\n**A month: $12**\n\n- Texts: 300 × $0.04 = $12\n";
    assert_shows(&ending_in(Detail::Calculations { items }), "synthesis.md", expected);
}

#[test]
fn the_draft_adds_one_file() {
    let session = with(Phase::Draft, Section::Proposals, "One script.\n\nOne table.", None);
    assert_shows(&session, "round-1/draft.md", "One script.\n\nOne table.\n");
    let paths = |session| folder_files(session).into_iter().map(|(path, _)| path);
    let before = debate();
    assert!(paths(&session).filter(|path| path != "round-1/draft.md").eq(paths(&before)));
}

#[test]
fn a_blueprint_is_its_parts_its_diagram_and_its_flows() {
    let names = ["Till (shop)", "Idle", "sales_db"];
    let session =
        ending_in(Detail::Blueprint(blueprint(&names, &[(0, 2), (1, 9), (2, 0)], "5% of it")));
    let expected = r#"
- **Till (shop):** Works.
- **Idle:** Works.
- **sales_db:** Works.

```mermaid
flowchart TD
    p0["Till (shop)"]
    p1["sales_db"]
    p0 -->|"1: 5% of it"| p1
    p1 -->|"2: 5% of it"| p0
```

1. Till (shop) → sales_db: 5% of it

2. sales_db → Till (shop): 5% of it
"#;
    assert_shows(&session, "synthesis.md", expected);
    let page = single::html(&session);
    assert_eq!((elements(&page, "rect").len(), elements(&page, "circle").len()), (2, 2));
    assert!(elements(&page, "svg")[0].contains_key("aria-label"));

    let still = ending_in(Detail::Blueprint(blueprint(&names, &[], "")));
    assert!(
        !single::markdown(&still).contains("mermaid") && !single::html(&still).contains("<svg")
    );
}

#[test]
fn mermaid_gets_codes_for_its_own_syntax() {
    let names = ["1. \"A\" <b>`", "%%{x}%% direction LR"];
    let chart = mermaid::flowchart(&Diagram::of(&blueprint(&names, &[(0, 1)], "a|\n#b;")).unwrap());
    let expected = r##"flowchart TD
    p0["1#46; #34;A#34; #60;b#62;#96;"]
    p1["#37;%#123;x#125;#37;% direction#32;LR"]
    p0 -->|"1: a#124; #35;b#59;"| p1"##;
    assert_eq!(chart, expected);
}

#[test]
fn arrows_run_down_the_middle_or_in_lanes_of_their_own() {
    let flows = [(0, 1), (0, 3), (0, 1), (1, 3), (3, 0), (2, 1)];
    let svg = svg::drawing(&Diagram::of(&blueprint(&["a", "b", "c", "d"], &flows, "")).unwrap());
    let discs = elements(&svg, "circle");
    let x: Vec<i32> = discs.iter().map(|disc| disc["cx"].parse().unwrap()).collect();
    assert_eq!(x, [0, 162, 114, 138, -138, -114]);
    assert_eq!(elements(&svg, "svg")[0]["viewbox"], "-148 -1 320 290");
    // No two arrows end at the same point.
    let heads = elements(&svg, "polygon").into_iter().map(|head| head["points"].clone());
    assert_eq!(heads.collect::<std::collections::HashSet<_>>().len(), flows.len());
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_text_leaves_its_label(text in markup()) {
        let diagram = Diagram::of(&blueprint(&[&text, "b"], &[(0, 1)], &text)).unwrap();
        let chart = mermaid::flowchart(&diagram);
        let parts: Vec<_> = chart.split('"').collect();
        let outside: String = parts.iter().copied().step_by(2).collect();
        prop_assert_eq!(outside, "flowchart TD\n    p0[]\n    p1[]\n    p0 -->|| p1");
        for label in parts.iter().skip(1).step_by(2) {
            let marks = ["\n", "`", "<", "[", "{", "|", "*", "\\", "%%", "$$", "://", "@"];
            prop_assert!(!marks.iter().any(|mark| label.contains(mark)), "{label}");
        }
        let svg = svg::drawing(&diagram);
        prop_assert_eq!(svg.matches('<').count(), 13, "{}", svg);
        let name = format!(">{}</text>", html::escaped(&text::one_line(&text)));
        prop_assert!(svg.contains(&name), "{svg}");
    }
}
