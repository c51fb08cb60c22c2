//! Design debates, with the real binary on a real model.

use conclave_tests::*;
use serde_json::{Value, json};

const PROBLEM: &str = "# Tea shop\n\n- It must keep every order\n- Delivery vans should be scheduled\n- It should be cheap\n";
const TWO: &str = r#"{"agents": [{"id": "a", "role": "architect"}, {"id": "k", "role": "kiss"}], "convergence": {"max_rounds": 1}}"#;

fn debate<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&["debate", "shop", "--model", MODEL, "--seed", "1", "--turn-tokens", "16"][..], more].concat()
}

#[test]
fn a_workspace_is_debated_into_its_files_and_an_earlier_debate_is_kept() {
    let home = Home::with_model();
    home.write("shop/Problem.md", PROBLEM);
    home.write("shop/debate-config.json", TWO);
    home.write("shop/debate/synthesis.md", "earlier");
    home.write("shop/context/logo.png", b"\x89PNG\0");
    home.write("shop/context/short.md", "Tea is sold by the gram.");
    let filler: String =
        (0..900).map(|n| format!("Entry {n} is about the colour of the wallpaper.\n\n")).collect();
    let fact =
        "Every order of the shop is kept cheap, and delivery vans are scheduled from Quillon.";
    home.write("shop/context/a/b/c/d/notes.txt", format!("{filler}{fact}\n"));
    home.write("answers.txt", "How many shops?\nForty <b>rural</b> ones");
    let session = home.json(&debate(&["--answers", "answers.txt"]));

    assert_fields(&session, json!({"kind": "debate", "status": "complete", "title": "Tea shop"}));
    for proposal in turns(&session).iter().filter(|turn| turn["phase"] == "proposal") {
        for part in [fact, "sold by the gram", "Forty <b>rural</b> ones"] {
            assert_contains(string(&proposal["prompt"]), part);
        }
    }
    assert!(string(&remarks(&session, "tool")[0]["text"]).contains("a/b/c/d/notes.txt, line"));
    assert!(string(&remarks(&session, "notice")[0]["text"]).starts_with("Skipped logo.png: "));

    assert_eq!(home.read("shop/debate-earlier/synthesis.md"), "earlier");
    let file = |name: &str| home.read(format!("shop/debate/{name}"));
    let [status, verdict]: [Value; 2] = ["status.json", "round-1/verdict.json"]
        .map(|name| serde_json::from_str(&file(name)).unwrap());
    assert_fields(&status, json!({"status": "complete", "phase": "done", "rounds_completed": 1}));
    assert_fields(&verdict, json!({"reliable": true}));
    assert_contains(string(&verdict["reasoning"]), "The checker was asked whether they contradict");
    assert_eq!(status["last_verdict"], verdict);
    for (name, part) in [
        ("progress.md", "# Debate Progress Log\n\n## 2"),
        ("clarifications/summary.md", "> Forty \\<b>rural\\</b> ones"),
        ("round-1/draft.md", "first draft"),
        ("round-1/proposals/a.md", "- R3: "),
        ("round-1/critiques/k-on-a.md", "On R"),
        ("round-1/refinements/k.md", ", because"),
        ("synthesis.md", "| Judged |"),
    ] {
        assert!(file(name).contains(part), "{name}: {}", file(name));
    }
    let markdown = home.stdout(&["export", id(&session)]);
    assert!(markdown.find("## Summary").unwrap() < markdown.find("## Round 1: proposals").unwrap());
    assert_eq!(home.json(&["models", "check", MODEL])["passed"], false);
}

#[test]
fn the_first_config_found_wins_whole_and_without_one_a_depth_is_preselected() {
    let home = Home::with_model();
    home.write("shop/problem.md", PROBLEM);
    let plan = |more: &[&str]| {
        let plan = home.json(&debate(&[more, &["--dry-run"]].concat()));
        let agents = array(&plan["seats"]).len() - 1;
        (agents, plan["rounds"].as_u64().unwrap(), plan["depth"].is_string())
    };
    assert!(plan(&[]).2);
    assert_eq!(
        ["quick", "standard", "thorough"].map(|depth| plan(&["--depth", depth])),
        [(3, 1, true), (4, 3, true), (4, 6, true)]
    );
    home.write("дом data/debate-config.json", r#"{"convergence": {"max_rounds": 5}}"#);
    assert_eq!(plan(&[]), (4, 5, false));
    home.write("shop/debate-config.json", r#"{"agents": [{"role": "kant"}, {"role": "testing"}]}"#);
    assert_eq!(plan(&[]), (2, 6, false));
    home.write("own.json", "\u{feff}// mine\r\n{\"debate\": {\"rounds\": \"2\",},}");
    assert_eq!(plan(&["--config", "own.json"]), (4, 2, false));
    assert_eq!(plan(&["--rounds", "9"]), (2, 9, false));
    assert!(!home.path("shop/debate").exists() && home.json(&["list"]) == json!([]));
}

#[test]
fn a_bad_workspace_is_refused_before_anything_is_fetched_or_written() {
    let home = Home::empty();
    home.write("shop/notes.md", "");
    assert!(home.refusal(&debate(&[])).contains("shop/problem.md and describe the problem"));
    home.write("shop/problem.md", " \n");
    assert!(home.refusal(&debate(&[])).contains("problem.md: it is empty"));
    home.write("shop/problem.md", PROBLEM);
    let refusal = home.refusal(&debate(&["--config", "none.json"]));
    assert_contains(&refusal, "conclave config none.json");
    assert!(home.refusal(&debate(&["--depth", "quik"])).contains("Did you mean quick?"));
    assert!(home.refusal(&debate(&["--sources", "none"])).contains("none"));
    for (config, expected) in [
        ("{\n\"agents\": [", "line"),
        (&TWO.replace("\"k\"", "\"../k\""), "../k"),
        (&TWO.replace("kiss", "kis"), "Did you mean kiss?"),
    ] {
        home.write("shop/debate-config.json", config);
        assert!(home.refusal(&debate(&[])).contains(expected), "{config}");
    }
    home.write("sound.json", TWO.replace(r#""kiss""#, r#""kiss", "model": "gone.gguf""#));
    let refusal = home.refusal(&debate(&["--config", "sound.json"]));
    assert!(refusal.contains("gone.gguf") && !refusal.contains("conclave config"), "{refusal}");
    assert!(!home.data().exists() && !home.path("shop/debate").exists());
}

#[test]
#[ignore = "reads CONCLAVE_TEST_DATA"]
fn the_configs_and_problems_that_people_have_are_read() {
    let home = Home::with_model();
    for (problem, config, seats, rounds, notice) in [
        ("task-queue", "agentic-default", 5, 6, "names one: web_search."),
        ("rate-limiter", "agentic-design-doc", 5, 6, "fetch, github_search_code, web_search."),
        ("one-line-cache", "cli-convergence-clarify", 4, 2, "is a hosted model"),
        ("websocket-vs-polling", "cli-task-queue", 4, 4, "gpt-4 is a hosted model"),
        ("task-queue", "cli-two-architects", 4, 2, "is a hosted model"),
    ] {
        let problem = data(&format!("problems/{problem}"));
        let config = data(&format!("configs/{config}/debate-config.json"));
        let plan =
            home.json(&["debate", &problem, "--config", &config, "--model", MODEL, "--dry-run"]);
        assert_eq!(array(&plan["seats"]).len(), seats, "{config}");
        assert_eq!(plan["rounds"], rounds, "{config}");
        assert_eq!(plan["notices"].to_string().matches(notice).count(), 1, "{config}: {plan}");
    }
}
