//! Other programs' models, and those in the user's own folders.

use std::fs;

use conclave_tests::tiny::{self, GGUF};
use serde_json::json;

use super::*;

fn found(home: &Home) -> Vec<String> {
    let models = home.json(&["models", "list", "--threads", "1"]);
    let found = array(&models).iter().filter(|model| model["origin"] == "found");
    found.map(|model| string(&model["name"]).to_owned()).collect()
}

fn write_ollama(home: &Home, folder: &str, manifest: &str, digest: &str) {
    let layers = json!({"layers": [
        {"mediaType": "application/vnd.ollama.image.template", "digest": "sha256:00"},
        {"mediaType": "application/vnd.ollama.image.model", "digest": format!("sha256:{digest}")},
    ]});
    home.write(&format!("{folder}/manifests/registry.ollama.ai/{manifest}"), layers.to_string());
    home.write(&format!("{folder}/blobs/sha256-{digest}"), &*GGUF);
}

#[test]
fn each_programs_models_are_found_on_each_system() {
    let home = Home::empty();
    let settings = json!({"downloadsFolder": home.path("disk")});
    home.write("user/.lmstudio-home-pointer", home.path("moved").to_str().unwrap());
    home.write("moved/settings.json", settings.to_string());
    let models = [
        ("disk/a/b/On-Disk.gguf", "lmstudio:on-disk"),
        ("user/.lmstudio/models/a/b/Tiny Q8_0.gguf", "lmstudio:tiny-q8_0"),
        ("user/.cache/lm-studio/models/a/b/old.gguf", "lmstudio:old"),
        ("user/.local/share/Jan/data/llamacpp/models/linux/model.gguf", "jan:linux"),
        ("user/Library/Application Support/Jan/data/models/m/mac.gguf", "jan:mac"),
        ("user/AppData/Roaming/Jan/data/llamacpp/models/windows/model.gguf", "jan:windows"),
        ("user/.local/share/nomic.ai/GPT4All/linux.gguf", "gpt4all:linux"),
        ("user/Library/Application Support/nomic.ai/GPT4All/mac.gguf", "gpt4all:mac"),
        ("user/AppData/Local/nomic.ai/GPT4All/windows.gguf", "gpt4all:windows"),
        ("user/.cache/huggingface/hub/models--a--b/snapshots/1f/c.gguf", "hf:c"),
    ];
    for (path, _) in models {
        home.write(path, &*GGUF);
    }
    home.write("user/.cache/huggingface/hub/models--a--b/snapshots/2e/c.gguf", &*GGUF);
    home.write("user/.lmstudio/models/a/b/mmproj-f16.gguf", &*GGUF);
    assert_eq!(found(&home), models.map(|model| model.1));
    let model = listed(&home, "jan:mac");
    assert!(model["place"] == "Jan" && model["installed"] == true && model["fit"]["fits"] == true);
}

#[test]
fn a_read_only_folder_and_an_ollama_blob_are_used_and_never_copied_or_deleted() {
    let home = Home::empty();
    let file = "user/.lmstudio/models/a/b/tiny.gguf";
    home.write(file, &*GGUF);
    write_ollama(&home, "user/.ollama/models", "library/tiny/latest", "1f");
    write_ollama(&home, "user/.ollama/models", "me/tiny/q8", "2e");
    let folder = home.path(file).parent().unwrap().to_owned();
    let writable = fs::metadata(&folder).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&folder, read_only).unwrap();

    let names = ["lmstudio:tiny", "ollama:tiny", "ollama:me-tiny:q8"];
    assert_eq!(found(&home), names);
    for name in names {
        assert!(home.refusal(&["models", "remove", name]).contains("never deletes"));
        assert_eq!(logits(&home, name), logits(&home, file));
    }
    assert!(home.refusal(&["models", "get", "ollama:tinny"]).contains("Did you mean ollama:tiny?"));
    assert!(!home.data().exists() && fs::read_dir(&folder).unwrap().count() == 1);
    fs::set_permissions(&folder, writable).unwrap();
}

#[test]
fn added_folders_and_files_are_listed_until_they_are_forgotten() {
    let home = Home::empty();
    tiny::split("mine/Big").iter().for_each(|(path, bytes)| home.write(path, bytes));
    home.write("mine/cut.gguf", &GGUF[..100_000]);
    let at = GGUF.windows(5).position(|bytes| bytes == b"gpt-2").unwrap();
    home.write("mine/odd.gguf", [&GGUF[..at], b"gpt-9", &GGUF[at + 5..]].concat());
    home.write("one/tiny.gguf", &*GGUF);
    home.write("two/tiny.gguf", &*GGUF);
    home.write("none/notes.txt", "");
    for (path, expected) in
        [("none", "holds no GGUF"), ("gone", "cannot read gone"), ("mine/cut.gguf", "is truncated")]
    {
        assert!(home.refusal(&["models", "add", path]).contains(expected));
    }
    assert!(!home.data().exists());

    let add = |path| home.json(&["models", "add", path, "--threads", "1"]);
    assert_eq!(add("mine"), json!(["local:big", "local:cut", "local:odd"]));
    assert_eq!(add("one/tiny.gguf"), json!(["local:tiny"]));
    assert_eq!(logits(&home, "local:big"), logits(&home, "local:tiny"));
    assert_unusable(&home, "local:cut", "is truncated");
    assert_unusable(&home, "local:odd", "the pre-tokenizer \"gpt-9\"");

    // A namesake takes nobody's name.
    assert!(string(&add("two")[0]).starts_with("local:tiny-"));
    assert!(listed(&home, "local:tiny").is_null());
    home.stdout(&["models", "forget", "two"]);
    home.stdout(&["models", "forget", "mine"]);
    assert!(home.refusal(&["models", "forget", "mine"]).contains("has not been added"));
    assert_eq!(array(&home.json(&["models", "folders"])).len(), 1);
    assert!(found(&home) == ["local:tiny"] && home.path("mine/cut.gguf").exists());
}
