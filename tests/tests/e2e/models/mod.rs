//! The model library, mostly with a model that is too small to say anything.

mod downloads;
mod in_place;
mod installing;
mod templates;

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use conclave_tests::*;
use serde_json::Value;

fn listed(home: &Home, name: &str) -> Value {
    let models = home.json(&["models", "list", "--threads", "1"]);
    let model = array(&models).iter().find(|model| model["name"] == name);
    model.cloned().unwrap_or_default()
}

/// Loads the model, and gives what it computes.
#[track_caller]
fn logits(home: &Home, model: &str) -> Vec<u8> {
    home.write("ids", "[1, 2]");
    home.stdout(&["inspect", "logits", model, "ids", "logits", "--threads", "1"]);
    std::fs::read(home.path("logits")).unwrap()
}

#[track_caller]
fn assert_says(command: &mut Command, status: i32, expected: &str) {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{expected}: {}", stderr(&output));
    assert_contains(&stderr(&output), expected);
}

#[track_caller]
fn assert_unusable(home: &Home, name: &str, cause: &str) {
    let model = listed(home, name);
    assert!(model["installed"] == false && model["fit"].is_null(), "{model}");
    assert_contains(string(&model["problem"]), cause);
    home.write("text", "a");
    assert_says(&mut home.command(&["inspect", "tokens", name, "text"]), 2, cause);
}

#[test]
fn a_first_run_is_told_what_fits_and_is_left_no_files() {
    let home = Home::empty();
    let models = home.json(&["models", "list", "--memory", "900", "--threads", "1"]);
    let those = |is: &dyn Fn(&Value) -> bool| -> Vec<_> {
        array(&models).iter().filter(|model| is(model)).map(|is| &is["name"]).collect()
    };
    assert_eq!(those(&|model| model["fit"]["fits"] == true), [MODEL]);
    assert_eq!(those(&|model| model["recommended"] == true), [MODEL]);
    assert_eq!(those(&|model| model["default"] == true), [MODEL]);
    assert!(those(&|is| is["measured"] == true || is["encounter_seconds"].is_null()).is_empty());
    assert!(!home.data().exists());
}

#[test]
fn the_catalogues_shape_gives_the_memory_that_the_real_file_does() {
    let [before, after] = [Home::empty(), Home::with_model()]
        .map(|home| listed(&home, MODEL)["fit"]["needed_bytes"].as_f64().unwrap());
    assert!((before / after - 1.0).abs() < 0.01, "{before} {after}");
}

#[test]
fn a_debate_is_preceded_by_its_time_and_its_memory() {
    for (memory, expected) in [("2000", "It fits in memory"), ("100", "It does not fit in memory")]
    {
        let home = Home::with_model();
        let mut motion =
            home.command(&["motion", "Cats beat dogs", "--memory", memory, "--threads", "1"]);
        let mut motion = motion.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(motion.stderr.take().unwrap()).lines().map(Result::unwrap);
        let first = said.find(|line| !line.starts_with("Loading ")).unwrap();
        motion.kill().and_then(|()| motion.wait()).unwrap();
        assert!(first.starts_with("Estimate on this computer: about"), "{first}");
        assert_contains(&first, expected);
    }
}
