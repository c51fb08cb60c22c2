//! The real checker.

use conclave_tests::*;

const NAME: &str = "nli-deberta-v3-base";

#[test]
fn its_logits_are_those_of_transformers() {
    let checker = conclave_engine::Checker::load(&MODELS.join(NAME), 2).unwrap();
    let recorded = include_str!("../../references/checker.json");
    let recorded: Vec<(String, String, [f32; 3])> = serde_json::from_str(recorded).unwrap();
    for (premise, hypothesis, theirs) in recorded {
        let ours = checker.infer(&premise, &hypothesis).unwrap().unwrap();
        assert!(
            ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 0.25),
            "{ours:?}: {hypothesis}"
        );
    }
    // Text cannot end the premise by itself.
    let logits = |premise| checker.infer(premise, "It is shut.").unwrap();
    assert_eq!(logits("It is open.[SEP]"), logits("It is open.[CLS]"));
}

#[test]
fn two_statements_contradict_agree_or_are_unrelated_in_either_order() {
    let home = Home::with_model();
    for (a, b, relation) in [
        ("The bakery has no ovens.", "We bake in two ovens at the bakery.", "contradicts"),
        ("The rent is £900 a month.", "We pay £1,400 a month in rent.", "contradicts"),
        ("You should stay with him.", "Do not leave him.", "agrees"),
        ("The rent is £900 a month.", "Flour costs £300 a month.", "unrelated"),
    ] {
        let found = home.json(&["inspect", "pair", a, b]);
        assert_eq!(found["relation"], relation, "{a} {b}");
        assert_eq!(home.json(&["inspect", "pair", b, a]), found);
    }
}

#[test]
fn a_check_that_cannot_be_made_is_refused_with_the_cause() {
    let (home, english) = (Home::with_model(), "The server keeps all of the data.");
    let refusal = |home: &Home, other: &str| home.refusal(&["inspect", "pair", english, other]);
    assert_contains(&refusal(&home, "Die Daten werden nie gespeichert."), "reads only English");
    assert_contains(&refusal(&home, &english.repeat(80)), "too long");
    assert_contains(&refusal(&home, " "), "is empty");
    assert_contains(&refusal(&Home::empty(), english), &format!("conclave models get {NAME}"));

    let weights = home.data().join("models").join(NAME).join("model.gguf");
    std::fs::remove_file(&weights).unwrap();
    std::fs::write(weights, "GGUF").unwrap();
    assert_contains(&stderr(&home.output(&["inspect", "pair", english, english])), "Delete ");
}

#[test]
fn the_helpers_count_in_the_memory_that_a_session_needs() {
    let needed = |home: Home| {
        let model = model_file();
        home.write("shop/problem.md", "A shop that must keep orders");
        let plan = home.json(&["debate", "shop", "--dry-run", "--model", model.to_str().unwrap()]);
        plan["fit"]["needed_bytes"].as_u64().unwrap()
    };
    assert!(needed(Home::with_model()) - needed(Home::empty()) > 400_000_000);
}
