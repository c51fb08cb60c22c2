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

#[test]
fn an_ollama_model_with_an_adapter_is_refused_and_its_base_is_not() {
    let (home, folder) = (Home::empty(), "user/.ollama/models");
    write_ollama(&home, folder, "library/base/latest", "1f");
    let layers = json!({"layers": [
        {"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:1f"},
        {"mediaType": "application/vnd.ollama.image.adapter", "digest": "sha256:2e"},
    ]});
    home.write(
        &format!("{folder}/manifests/registry.ollama.ai/library/tuned/latest"),
        layers.to_string(),
    );
    assert_unusable(&home, "ollama:tuned", "ollama:tuned has an adapter");
    assert_contains(&home.refusal(&["models", "get", "ollama:tuned"]), "has an adapter");
    assert_eq!(listed(&home, "ollama:base")["installed"], true);
}

#[test]
fn a_moved_ollama_folder_is_found_and_what_was_left_behind_keeps_its_name() {
    for (settings, text) in [
        ("user/.ollama/logs/server.log", None),
        ("user/AppData/Local/Ollama/server.log", None),
        ("user/.config/systemd/user/ollama.service.d/override.conf", Some("[Service]")),
    ] {
        let home = Home::empty();
        write_ollama(&home, "user/.ollama/models", "library/copied/latest", "1f");
        write_ollama(&home, "big disk", "library/copied/latest", "1f");
        write_ollama(&home, "big disk", "library/pulled/latest", "2e");
        let lines = ["gone", "big disk"].map(|folder| home.path(folder).display().to_string());
        let lines = lines.map(|folder| match text {
            Some(section) => format!("{section}\nEnvironment=\"OLLAMA_MODELS={folder}\"\n"),
            None => format!(
                "msg=\"server config\" env=\"map[NO_PROXY: OLLAMA_MODELS:{} OLLAMA_NOPRUNE:false]\"\n",
                folder.replace('\\', r"\\")
            ),
        });
        home.write(settings, lines.concat());
        let mut list = home.command(&["models", "list", "--threads", "1", "--json"]);
        let listed = list.env_remove("OLLAMA_MODELS").output().unwrap().stdout;
        let listed: Value = serde_json::from_slice(&listed).unwrap();
        for name in ["ollama:copied", "ollama:pulled"] {
            let is_it = |model: &Value| model["name"] == name && model["installed"] == true;
            assert!(array(&listed).iter().any(is_it), "{settings}: {name}");
        }
        let added = home.json(&["models", "add", "big disk", "--threads", "1"]);
        assert_eq!(added, json!(["ollama:copied", "ollama:pulled"]));
    }
}

#[test]
#[cfg(unix)]
fn a_file_in_pieces_is_refused_with_the_command_that_joins_them() {
    let home = Home::empty();
    home.write("mine/Al's $big.gguf.part1of2", &GGUF[..100_000]);
    home.write("mine/Al's $big.gguf.part2of2", &GGUF[100_000..]);
    assert_contains(&home.refusal(&["models", "get", "a/b/c.gguf.part1of2"]), "join the parts");
    home.stdout(&["models", "add", "mine", "--threads", "1"]);
    assert_unusable(&home, "local:al-s--big.gguf.part1of2", "join the parts");
    let said = home.refusal(&["models", "add", "mine/Al's $big.gguf.part2of2"]);
    let command = said.split_once("the whole file: ").unwrap().1;
    let joined = home.program("sh").current_dir(home.path("mine")).args(["-c", command]).status();
    assert!(joined.unwrap().success());
    assert_eq!(found(&home), ["local:al-s--big"]);
    assert_eq!(listed(&home, "local:al-s--big")["installed"], true);
}
