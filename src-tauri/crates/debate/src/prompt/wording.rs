//! The prompts' wording, which lives in `.jinja` files beside the code that uses it. Values are
//! inserted as text and never evaluated.

use std::sync::OnceLock;

use minijinja::{Environment, Value, context, syntax::SyntaxConfig};

/// Ends a template's text and begins the first words of the reply.
const REPLY: &str = "\u{1}";

#[derive(Debug, Clone, Default)]
pub struct Wording {
    pub asked: String,
    pub opening: String,
}

/// A template. It gives the reply's first words after `{{ reply }}`, which comes last.
pub struct Prompts {
    source: &'static str,
    compiled: OnceLock<Environment<'static>>,
}

impl Prompts {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn wording(&self, task: &str, values: Value) -> Wording {
        self.render(context! { task, ..values })
    }

    /// For a task that takes no values.
    pub fn plain(&self, task: &str) -> Wording {
        self.render(context! { task })
    }

    pub fn render(&self, values: Value) -> Wording {
        let compiled = self.compiled.get_or_init(|| {
            let mut environment = Environment::new();
            let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
            environment.set_syntax(syntax.expect("the default delimiters are valid"));
            environment.add_template("", self.source).expect("the built-in templates compile");
            environment
        });
        let values = context! { reply => REPLY, ..values };
        let text = compiled.get_template("").and_then(|template| template.render(values));
        let text = text.expect("the built-in templates render");
        let parts = text.rsplit_once(REPLY).filter(|_| self.source.contains("{{ reply }}"));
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
}
