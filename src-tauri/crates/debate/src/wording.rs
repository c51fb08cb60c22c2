//! The prompts' wording, which lives in `prompts/`. Values are inserted as text and never evaluated.

use std::sync::LazyLock;

use minijinja::{Environment, Value, syntax::SyntaxConfig};

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.expect("the default delimiters are valid"));
    for (name, source) in [
        ("persona", include_str!("../prompts/persona.jinja")),
        ("brief", include_str!("../prompts/brief.jinja")),
        ("move", include_str!("../prompts/move.jinja")),
        ("moderator", include_str!("../prompts/moderator.jinja")),
        ("care", include_str!("../prompts/care.jinja")),
        ("design", include_str!("../prompts/design.jinja")),
        ("review", include_str!("../prompts/review.jinja")),
        ("draft", include_str!("../prompts/draft.jinja")),
    ] {
        environment.add_template(name, source).expect("the built-in templates compile");
    }
    environment
});

/// Ends a template's text and begins the first words of the reply.
const REPLY: &str = "\u{1}";

#[derive(Debug, Clone, Default)]
pub struct Wording {
    pub asked: String,
    pub opening: String,
}

pub fn render(template: &str, values: Value) -> String {
    wording(template, values).asked
}

/// A template gives the reply's first words after `{{ reply }}`, which comes last.
pub fn wording(template: &str, values: Value) -> Wording {
    let values = minijinja::context! { reply => REPLY, ..values };
    let template = TEMPLATES.get_template(template).expect("a built-in template");
    let gives_opening = template.source().contains("{{ reply }}");
    let text = template.render(values).expect("the built-in templates render");
    let (asked, opening) = text.rsplit_once(REPLY).filter(|_| gives_opening).unwrap_or((&text, ""));
    Wording { asked: asked.trim().to_owned(), opening: opening.trim().to_owned() }
}

impl Wording {
    /// The first words are English, so a reply in another language starts without them.
    pub fn in_language(self, lang: Option<&str>) -> Self {
        match lang {
            Some(lang) => {
                Self { asked: format!("{} Write in {lang}.", self.asked), opening: String::new() }
            }
            None => self,
        }
    }
}
