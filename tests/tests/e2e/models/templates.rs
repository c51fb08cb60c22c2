//! Naming a chat template for a model.

use conclave_tests::{
    hub::{Fault, Hub},
    tiny::{self, GGUF},
};

use super::*;

const ADVICE: &str = "conclave models add MODEL --template FILE.jinja";

fn home() -> Home {
    let home = Home::empty();
    home.write("mine.jinja", "\u{feff}{% for m in messages %}[{{ m.content }}]{% endfor %}");
    home.write("messages", r#"[{"role": "user", "content": "a"}]"#);
    home
}

#[track_caller]
fn rendered(home: &Home, model: &str) -> String {
    home.stdout(&["inspect", "template", model, "messages"])
}

#[track_caller]
fn name_it(home: &Home, model: &str) -> Value {
    home.json(&["models", "add", model, "--template", "mine.jinja", "--threads", "1"])
}

#[test]
fn a_file_without_one_is_usable_once_one_is_named_and_until_it_is_forgotten() {
    let home = home();
    home.write("disk/bare.gguf", tiny::without_template());
    home.write("whole.gguf", &*GGUF);
    assert_contains(&home.refusal(&["models", "add", "disk/bare.gguf"]), ADVICE);
    home.write("broken.jinja", "{% for");
    home.write("plain.jinja", "Hello");
    for (model, template, expected) in [
        ("disk/bare.gguf", "gone.jinja", "cannot read gone.jinja"),
        ("disk/bare.gguf", "broken.jinja", "broken.jinja cannot be used as a chat template"),
        (
            "disk/bare.gguf",
            "plain.jinja",
            "plain.jinja cannot be used as a chat template: it leaves",
        ),
        ("disk", "mine.jinja", "is a folder"),
        ("messages", "mine.jinja", "is not a GGUF file"),
    ] {
        assert_contains(&home.refusal(&["models", "add", model, "--template", template]), expected);
    }
    assert!(!home.data().exists());

    assert_eq!(name_it(&home, "disk/bare.gguf")[0], "local:bare");
    std::fs::remove_file(home.path("mine.jinja")).unwrap();
    assert_eq!(listed(&home, "local:bare")["installed"], true);
    assert_eq!(["local:bare", "disk/bare.gguf"].map(|is| rendered(&home, is)), ["[a]"; 2]);
    assert_eq!(logits(&home, "local:bare"), logits(&home, "whole.gguf"));

    home.stdout(&["models", "pack", "local:bare", "stick", "--threads", "1"]);
    let other = self::home();
    other.stdout(&["models", "add", home.path("stick").to_str().unwrap(), "--threads", "1"]);
    assert_eq!(rendered(&other, "bare"), "[a]");

    home.stdout(&["models", "forget", "disk/bare.gguf"]);
    assert_contains(&home.refusal(&["models", "add", "disk/bare.gguf"]), ADVICE);
}

#[test]
fn it_replaces_that_of_a_found_model_but_not_of_the_next_file_at_that_path() {
    let (home, path) = (home(), "user/.lmstudio/models/a/b/tiny.gguf");
    home.write(path, &*GGUF);
    assert_eq!(name_it(&home, "lmstudio:tiny")[0], "lmstudio:tiny");
    assert_eq!(rendered(&home, "lmstudio:tiny"), "[a]");
    home.write(path, [&GGUF[..], &[0; 32]].concat());
    assert_eq!(rendered(&home, "lmstudio:tiny"), "a<e>");
}

#[test]
fn a_download_without_one_is_kept_until_one_is_named() {
    let (home, name) = (home(), "a/b/bare.gguf");
    let hub = Hub::new([("bare.gguf".into(), tiny::without_template())].into(), Fault::None);
    let online = |args: &[&str]| downloads::online(&home, &hub, args);
    assert_says(&mut online(&["models", "get", name]), 2, ADVICE);
    assert_says(&mut online(&["models", "add", name, "--template", "mine.jinja"]), 0, "");
    assert_eq!((rendered(&home, name), hub.transfers()), ("[a]".into(), vec![0]));

    home.write("mine.jinja", "{% for m in messages %}({{ m.content }}){% endfor %}");
    name_it(&home, name);
    assert_eq!(rendered(&home, name), "(a)");
}

#[test]
fn the_list_says_how_to_name_one_for_a_found_model() {
    let home = home();
    home.write("user/.lmstudio/models/a/b/bare.gguf", tiny::without_template());
    assert_contains(&home.stdout(&["models", "list"]), ADVICE);
    name_it(&home, "lmstudio:bare");
    assert!(!home.stdout(&["models", "list"]).contains(ADVICE));
}
