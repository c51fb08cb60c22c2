//! The prompts' wording, which lives in `.jinja` files beside the code that uses it. Values are
//! inserted as text and never evaluated.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use minijinja::{Environment, Value, context, syntax::SyntaxConfig};

use super::Thread;

/// Ends a template's text and begins the first words of the reply.
const REPLY: &str = "\u{1}";

#[derive(Debug, Clone, Default)]
pub struct Wording {
    pub asked: String,
    pub opening: String,
}

/// A template. It gives the reply's first words after `{{ reply }}`, which comes last.
pub struct Prompts {
    /// The Rust file that uses it, and its own name beside that.
    path: [&'static str; 2],
    source: &'static str,
    compiled: OnceLock<Environment<'static>>,
}

/// The template of this name, beside the file that names it.
macro_rules! prompts {
    ($name:literal) => {
        Prompts::new([file!(), $name], include_str!($name))
    };
}
pub(crate) use prompts;

/// Templates that stand in for the built-in ones, each with its path in this crate's `src`.
static TRIED: OnceLock<Vec<(PathBuf, String)>> = OnceLock::new();

/// Has this process use these templates, so that wording can be tried with no rebuild. It has to come
/// before any prompt is written. The error names a template that does not compile.
pub fn try_prompts(templates: Vec<(PathBuf, String)>) -> Result<(), String> {
    for (path, source) in &templates {
        compile(source).map_err(|cause| format!("{}: {cause}", path.display()))?;
    }
    TRIED.set(templates).map_err(|_| "other prompts are already being tried".into())
}

fn compile(source: &str) -> Result<Environment<'_>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.add_template("", source).map(|()| environment)
}

impl Prompts {
    pub const fn new(path: [&'static str; 2], source: &'static str) -> Self {
        Self { path, source, compiled: OnceLock::new() }
    }

    fn source(&self) -> &'static str {
        let own = Path::new(self.path[0]).with_file_name(self.path[1]);
        let mut tried = TRIED.get().into_iter().flatten();
        let found = tried.find(|(path, _)| own.ends_with(Path::new("src").join(path)));
        found.map_or(self.source, |(_, source)| source)
    }

    pub fn wording(&self, task: &str, values: Value) -> Wording {
        self.render(context! { task, ..values })
    }

    /// For a task that takes no values.
    pub fn plain(&self, task: &str) -> Wording {
        self.render(context! { task })
    }

    /// A conversation that has been through a task's examples. With no values, the task is its system text.
    pub fn taught(&self, task: &str) -> Thread {
        let mut thread = Thread::new(self.plain(task).asked, String::new());
        thread.teach(|example| self.wording(task, context! { example }));
        thread
    }

    pub fn render(&self, values: Value) -> Wording {
        let compiled = self.compiled.get_or_init(|| compile(self.source()).expect("it compiles"));
        let values = context! { reply => REPLY, ..values };
        let text = compiled.get_template("").and_then(|template| template.render(values));
        let text = text.expect("the built-in templates render");
        let parts = text.rsplit_once(REPLY).filter(|_| self.source().contains("{{ reply }}"));
        let (asked, opening) = parts.unwrap_or((&text, ""));
        Wording { asked: asked.trim().to_owned(), opening: opening.trim().to_owned() }
    }
}

impl Wording {
    /// The first words are English, so a reply in another language starts without them.
    pub fn in_language(self, lang: Option<String>) -> Self {
        match lang {
            Some(lang) => {
                Self { asked: format!("{} Write in {lang}.", self.asked), opening: String::new() }
            }
            None => self,
        }
    }

    /// The same for a task that its first words define. The model is asked to translate them.
    pub fn translated(mut self, lang: Option<String>) -> Self {
        if let Some(lang) = lang.as_ref().filter(|_| !self.opening.is_empty()) {
            self.asked = format!("{} Begin with the {lang} for “{}”.", self.asked, self.opening);
        }
        self.in_language(lang)
    }
}
