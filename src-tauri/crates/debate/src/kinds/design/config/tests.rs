use std::collections::HashSet;

use conclave_testing::{edited, seeded};
use proptest::prelude::*;

use super::agents::ROLES;
use super::{AgentDraft, Config, ConfigDraft};

fn parse(text: &str) -> Config {
    Config::parse(text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn seats(config: &Config) -> Vec<String> {
    let all = config.agents.iter().chain([&config.judge]);
    all.map(|agent| format!("{}/{}/{}", agent.id, agent.name, agent.role)).collect()
}

#[test]
fn what_is_absent_takes_its_default() {
    for text in [
        "{}",
        r#"{"agents": null, "judge": {}, "convergence": {"max_rounds": "", "criteria": null}}"#,
    ] {
        assert_eq!(parse(text), Config::default());
    }
    let config = Config::default();
    assert_eq!(
        seats(&config)[..2],
        ["arch/System Architect/architect", "sec/Security Engineer/security"]
    );
    assert_eq!(
        (config.agents.len(), config.max_rounds, config.threshold, config.batches),
        (4, 6, 0.8, 3)
    );
    assert_eq!(parse(r#"{"debate": {}}"#), Config { clarifications: false, ..config });
}

#[test]
fn the_own_schema_is_read_whole() {
    let config = parse(
        r#"{
        "agents": [{"id": "a", "name": "Ann", "role": "kiss"}, {"id": "b", "name": "Bo", "role": "Hume"}],
        "judge": {"id": "j", "name": "Jo", "role": "testing", "extra_instructions": "Say “no”.\nOften."},
        "convergence": {"max_rounds": 2, "judge_threshold": 0.5, "criteria": "Cheap."},
        "clarifications": {"enabled": false, "max_iterations_per_agent": 1},
        "tools": [{"name": "file_read", "description": "Reads."}, "list_files"],
        "agents_config": {"B": {"tool_hints": "Read."}, "gone": {"tool_hints": "Rest."}}
    }"#,
    );
    assert_eq!(seats(&config), ["a/Ann/kiss", "b/Bo/hume", "j/Jo/testing"]);
    assert_eq!(
        [config.agents[0].tool_hints.as_deref(), config.agents[1].tool_hints.as_deref()],
        [None, Some("Read.")]
    );
    let expected = Config {
        extra_instructions: "Say “no”.\nOften.".into(),
        max_rounds: 2,
        threshold: 0.5,
        fixed: false,
        criteria: Some("Cheap.".into()),
        clarifications: false,
        batches: 1,
        questions_per_batch: None,
        tools: vec![("file_read".into(), "Reads.".into()), ("list_files".into(), String::new())],
        notices: Vec::new(),
        ..config.clone()
    };
    assert_eq!(config, expected);
}

#[test]
fn the_sibling_schema_is_read_whole() {
    let config = parse(
        r#"{
        "agents": [
            {"role": "kiss", "model": "big", "provider": "far", "temperature": "0,3", "systemPromptPath": "p\\k.md"},
            {"id": "no good", "role": "security", "enabled": "False", "summarization": {"enabled": true}},
            {"role": "testing", "summarization": {"enabled": true}, "colour": "red"}
        ],
        "debate": {"rounds": 4, "terminationCondition": {"type": "Fixed", "threshold": 95},
            "interactiveClarifications": true, "clarificationsMaxPerAgent": 2,
            "clarificationsMaxIterations": 1, "timeoutPerRound": 5, "summarization": {}}
    }"#,
    );
    let first = &config.agents[0];
    let texts = [&first.model, &first.provider, &first.system_prompt_path].map(Option::as_deref);
    assert_eq!(texts, [Some("big"), Some("far"), Some("p\\k.md")]);
    assert_eq!(first.temperature, Some(0.3));
    assert_eq!(
        (config.agents.len(), config.max_rounds, config.threshold, config.fixed),
        (2, 4, 0.95, true)
    );
    assert!(config.clarifications);
    assert_eq!((config.batches, config.questions_per_batch), (1, Some(2)));
    assert_eq!(
        config.notices,
        [
            "line 5: `agents[2].colour` is not a known field and was ignored",
            "these settings have no effect in Conclave: summarization and timeoutPerRound"
        ]
    );
}

#[test]
fn ids_names_and_roles_fill_each_other_in() {
    let config = parse(
        r#"{"agents": [{"role": "Architect"}, "architect", {"id": "architect-2", "role": "Data Modeling"},
            {"id": "sec"}, {"role": "marcus-aurelius"}, {"id": "judge", "name": "Jay"}, "user"]}"#,
    );
    let expected = [
        "architect/System Architect/architect",
        "architect-3/System Architect 2/architect",
        "architect-2/Data Modeler/datamodeling",
        "sec/Security Engineer/security",
        "marcus-aurelius/Marcus Aurelius/marcus-aurelius",
        "judge/Jay/generalist",
        "user-2/User/user",
        "judge-2/Technical Judge/generalist",
    ];
    assert_eq!(seats(&config), expected);
}

#[test]
fn a_file_as_people_type_it_reads_like_a_clean_one() {
    let clean =
        Config { max_rounds: 3, threshold: 0.7, clarifications: false, ..Config::default() };
    for text in [
        "\u{feff}// mine\r\n{convergence: {'max_rounds': \" 3 \", /* high */ judge_threshold: 70,},\r\n clarifications: \"no\",}",
        r#"{"//": "a", "//": "b", "Convergence": {"maxRounds": 3.0, "judge_threshold": "70 %"}, "clarifications": {"enabled": "FALSE"}}"#,
        "```json\n{convergence: {max_rounds: 3, judge_threshold: 0.7}, clarifications: false}\n```",
        "{“convergence”:\u{a0}{“max_rounds”: 3, “judge_threshold”: “0,7”}, “clarifications”: false}",
        r#"{"convergence": {"max_rounds": 3, "judge_threshold": 0.7}, "debate": {"rounds": "3", "terminationCondition": {"threshold": 70}}}"#,
    ] {
        assert_eq!(parse(text), clean, "{text}");
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_by_field_and_line() {
    for (text, expected) in [
        ("// nothing", "it holds no settings"),
        ("[]", "line 1: it has to be an object in { }, not a list"),
        ("{\n\"agents\" []}", "line 2: it is not valid JSON"),
        (r#"{"judge": {"systemPromptPath": "C:\prompts"}}"#, "line 1: it is not valid JSON"),
        ("{x: 1,\nx: 1}", "line 2: `x` is already set on line 1"),
        (
            "{convergence: {max_rounds: 1,\nmaxRounds: 2}}",
            "line 2: `convergence.maxRounds` is already set on line 1",
        ),
        (
            "{convergence: {max_rounds: 2},\ndebate: {rounds: 3}}",
            "line 2: `debate.rounds` disagrees with `convergence.max_rounds` on line 1",
        ),
        (
            "{convergence: {judge_threshold: 0.8}, debate: {terminationCondition: {threshold: 90}}}",
            "`debate.terminationCondition.threshold` disagrees",
        ),
        (
            "{debate: {rounds: 2.5}}",
            "`debate.rounds` has to be a whole number from 1 to 30, not \"2.5\"",
        ),
        ("{debate: {rounds: 0}}", "from 1 to 30"),
        ("{debate: {rounds: '1,000'}}", "from 1 to 30"),
        (
            "{debate: {terminationCondition: {type: 'never'}}}",
            "has to be fixed, convergence or quality",
        ),
        ("{debate: {terminationCondition: {threshold: 1}}}", "is 1, on a scale that is unclear"),
        ("{convergence: {judge_threshold: 8}}", "is 8, on a scale that is unclear"),
        ("{convergence: {judge_threshold: 101}}", "has to be a fraction"),
        ("{convergence: {judge_threshold: NaN}}", "has to be a fraction"),
        (
            "{clarifications: {enabled: 'maybe'}}",
            "`clarifications.enabled` has to be true or false",
        ),
        ("{judge: {temperature: 7}}", "`judge.temperature` has to be a number from 0 to 2"),
        ("{tools: [{description: 'x'}]}", "`tools[0]` has no `name`"),
        (
            "{agents: ['kiss', {enabled: false}]}",
            "`agents` has to hold 2 to 8 enabled agents, not 1",
        ),
        (
            "{agents: ['kiss',\n{id: '../x'}]}",
            "line 2: `agents[1].id` is \"../x\", but an id holds only",
        ),
        ("{agents: ['kiss', {id: 'Summary'}]}", "is \"Summary\", which Conclave keeps"),
        (
            "{agents: ['kiss', {id: 'a'}], judge: {id: 'A'}}",
            "`judge.id` is \"A\", like `agents[1].id`",
        ),
        (&("[".repeat(40) + &"]".repeat(40)), "nested more than 32 levels"),
        (&"[".repeat(100_000), "nesting depth"),
        (&format!("{{agents: [{}]}}", "'kiss',".repeat(9)), "2 to 8 enabled agents, not 9"),
        (&format!("{{judge: {{id: '{}'}}}}", "a".repeat(101)), "the limit is 100 bytes"),
        ("{clarifications: {max_iterations_per_agent: 21}}", "from 0 to 20"),
        ("{debate: {clarificationsMaxPerAgent: 51}}", "from 0 to 50"),
        (&" ".repeat(300_000), "it is longer than"),
    ] {
        let error = Config::parse(text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_draft_is_written_as_a_file_that_reads_back() {
    let json = ConfigDraft::default().to_json().unwrap();
    assert!(json.contains("\"judge_threshold\": 0.8\n"), "{json}");
    assert_eq!(parse(&json), Config::default());

    let mut draft = ConfigDraft {
        criteria: "A \"b\"".into(),
        judge_instructions: "C".into(),
        ..Default::default()
    };
    draft.agents.push(AgentDraft {
        id: String::new(),
        name: String::new(),
        role: "testing".into(),
    });
    let json = draft.to_json().unwrap();
    let config = parse(&json);
    assert!(json.contains("Test Engineer"), "{json}");
    assert_eq!((config.criteria.as_deref(), &*config.extra_instructions), (Some("A \"b\""), "C"));

    draft.agents[4].id = "ARCH".into();
    assert!(draft.to_json().unwrap_err().starts_with("`agents[4].id` is \"ARCH\""));
    assert!(ConfigDraft { threshold: f32::NAN, ..Default::default() }.to_json().is_err());
}

#[test]
fn roles_have_the_names_of_their_personas() {
    for (role, name) in ROLES {
        let path = format!("{}/../../../personas/roles/{role}.md", env!("CARGO_MANIFEST_DIR"));
        let persona =
            conclave_personas::Persona::parse(role, &std::fs::read_to_string(path).unwrap());
        assert_eq!(persona.unwrap().profile.name, name);
    }
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_configs_have_no_unknown_field() {
    let data = std::env::var("CONCLAVE_TEST_DATA").expect("CONCLAVE_TEST_DATA");
    for (folder, expected) in [
        ("agentic-default", (4, 6, 0.8, false, true, 2)),
        ("agentic-design-doc", (4, 6, 0.8, false, true, 4)),
        ("cli-convergence-clarify", (3, 2, 0.95, false, true, 0)),
        ("cli-task-queue", (3, 4, 0.8, true, false, 0)),
        ("cli-two-architects", (3, 2, 0.8, true, false, 0)),
    ] {
        let path = format!("{data}/configs/{folder}/debate-config.json");
        let Config { agents, max_rounds, threshold, fixed, clarifications, tools, notices, .. } =
            parse(&std::fs::read_to_string(path).unwrap());
        let found = (agents.len(), max_rounds, threshold, fixed, clarifications, tools.len());
        assert_eq!(found, expected);
        assert_eq!(notices.len(), usize::from(folder.starts_with("cli")), "{notices:?}");
    }
}

const SEEDS: &[&str] = &[
    include_str!("../../../../../../../fuzz/seeds/config/own.json"),
    include_str!("../../../../../../../fuzz/seeds/config/typed.txt"),
];

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn an_edited_config_is_sound_or_refused_by_line(text in edited(SEEDS)) {
        match Config::parse(&text) {
            Ok(config) => {
                let ids = config.agents.iter().chain([&config.judge]).map(|agent| agent.id.to_lowercase());
                let ids: HashSet<_> = ids.filter(|id| !id.is_empty() && !id.contains(['/', '\\', '.'])).collect();
                prop_assert_eq!(ids.len(), config.agents.len() + 1);
                prop_assert!((0.0..=1.0).contains(&config.threshold));
            }
            Err(error) => prop_assert!(error.starts_with("line ") || error.contains("no settings"), "{error}"),
        }
    }
}
