//! What the end-to-end tests share: the built binaries, a data folder each, and one real model.

pub mod feed;
pub mod hub;
pub mod server;
pub mod tiny;
pub mod window;

use std::{
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::LazyLock,
};

use serde_json::Value;
use tempfile::TempDir;

pub const QUESTION: &str = "My father is ill and I was offered a job abroad. Should I go?";
pub const THREE: &str = "nietzsche,epictetus,confucius";
pub const MODEL: &str = "smollm2-135m";
pub const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/released");
const USER_FOLDERS: [&str; 7] = [
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
    "APPDATA",
    "LOCALAPPDATA",
    "HF_HOME",
    "HF_HUB_CACHE",
    "HUGGINGFACE_HUB_CACHE",
];

/// Cargo's folder for this profile, which holds the binaries.
pub fn built() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

pub fn binary(name: &str) -> PathBuf {
    let path = built().join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{name} is not built. Run scripts/test");
    path
}

/// Fetched by the product itself, once for a build folder.
pub static MODELS: LazyLock<PathBuf> = LazyLock::new(|| {
    let home = built().join("test-home");
    let status = Command::new(binary("conclave"))
        .args(["models", "get", MODEL])
        .env("CONCLAVE_HOME", &home)
        .status();
    assert!(status.unwrap().success(), "cannot get {MODEL}");
    home.join("models")
});

pub fn model_file() -> PathBuf {
    MODELS.join(format!("{MODEL}.gguf"))
}

/// A working folder with a data folder in it.
pub struct Home(TempDir);

impl Home {
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("conclave ").unwrap())
    }

    pub fn with_model() -> Self {
        let home = Self::empty();
        link_all(&MODELS, &home.data().join("models"));
        home
    }

    /// With a finished session of each kind, as the first release stored them.
    pub fn with_released_sessions() -> Self {
        let (home, released) = (Self::with_model(), format!("{RELEASED}/1.sqlite"));
        std::fs::copy(released, home.database()).unwrap();
        home
    }

    /// As if each had been killed just before its end.
    pub fn unfinish_released_sessions(&self) {
        let cut = "DELETE FROM entries WHERE key = 'finish'; UPDATE sessions SET state = 'running'";
        rusqlite::Connection::open(self.database()).unwrap().execute_batch(cut).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn data(&self) -> PathBuf {
        self.path("дом data")
    }

    pub fn database(&self) -> PathBuf {
        self.data().join("conclave.sqlite")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("CONCLAVE_HOME", self.data()).current_dir(&self.0).stdin(Stdio::null());
        // No test sees the models that the real user has in other programs.
        let user = self.path("user");
        command.env("HOME", &user).env("USERPROFILE", &user);
        command.env("OLLAMA_MODELS", user.join(".ollama/models"));
        for variable in USER_FOLDERS {
            command.env_remove(variable);
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(binary("conclave"));
        command.args(args).env("HF_HUB_OFFLINE", "1");
        command
    }

    pub fn output(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    #[track_caller]
    pub fn stdout(&self, args: &[&str]) -> String {
        let output = self.output(args);
        assert!(output.status.success(), "{args:?}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.stdout(&[args, &["--json"]].concat())).unwrap()
    }

    /// What a command that is refused as bad input says.
    #[track_caller]
    pub fn refusal(&self, args: &[&str]) -> String {
        let output = self.output(args);
        let outcome = (output.status.code(), output.stdout.len());
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(outcome, (Some(2), 0), "{args:?}: {message}");
        message
    }

    /// The newest session, with its turns.
    pub fn latest(&self) -> Value {
        self.json(&["show", id(&self.json(&["list"])[0])])
    }
}

fn link_all(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            link_all(&from, &to);
        } else if from.extension().is_none_or(|extension| extension != "lock") {
            std::fs::hard_link(&from, &to)
                .or_else(|_| std::fs::copy(&from, &to).map(drop))
                .unwrap();
        }
    }
}

/// The files under a folder, models aside, that hold some lower-case words in any case.
pub fn files_holding(folder: &Path, words: &str) -> Vec<String> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let holds = |path: &Path| {
        String::from_utf8_lossy(&std::fs::read(path).unwrap()).to_lowercase().contains(words)
    };
    let mut found = Vec::new();
    for path in paths.filter(|path| !path.ends_with("models")) {
        if path.is_dir() {
            found.extend(files_holding(&path, words));
        } else if path.is_file() && holds(&path) {
            found.push(path.display().to_string());
        }
    }
    found
}

pub fn first_in(folder: &Path) -> PathBuf {
    std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()
}

/// Arguments that hold no space.
pub fn split(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in: {text}");
}

/// `actual` may have more fields than `expected`, at any depth.
#[track_caller]
pub fn assert_fields(actual: &Value, expected: Value) {
    assert_fields_at("", actual, &expected);
}

#[track_caller]
fn assert_fields_at(path: &str, actual: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => {
            for (name, field) in fields {
                assert_fields_at(&format!("{path}.{name}"), &actual[name], field);
            }
        }
        Value::Array(items) => {
            assert_eq!(array(actual).len(), items.len(), "{path}");
            for (at, item) in items.iter().enumerate() {
                assert_fields_at(&format!("{path}[{at}]"), &actual[at], item);
            }
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[track_caller]
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
pub fn array(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn id(session: &Value) -> &str {
    string(&session["id"])
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

pub fn turns(session: &Value) -> &[Value] {
    array(&session["turns"])
}

pub fn texts(session: &Value) -> Vec<&str> {
    turns(session).iter().map(|turn| string(&turn["text"])).collect()
}

/// The remarks of a phase.
pub fn remarks<'a>(session: &'a Value, phase: &str) -> Vec<&'a Value> {
    array(&session["remarks"]).iter().filter(|remark| remark["phase"] == phase).collect()
}

/// Other people's files, which are not part of the project.
pub fn data(path: &str) -> String {
    format!("{}/{path}", std::env::var("CONCLAVE_TEST_DATA").expect("CONCLAVE_TEST_DATA is set"))
}
