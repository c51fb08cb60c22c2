//! Character cards as YAML, which text-generation-webui writes.

use conclave_text::markdown;
use serde_json::Value;

use super::ImportError;

/// Nearly any text is valid YAML, so a card is known by a key. Front matter or a section makes it
/// one of the Markdown files.
pub fn is_card(text: &str) -> bool {
    let has_line = |start: &str| text.lines().any(|line| line.starts_with(start));
    ["name:", "char_name:", "context:"].into_iter().any(has_line)
        && !has_line("## ")
        && markdown::front_matter(text).is_none()
}

pub fn parse(text: &str) -> Result<Value, ImportError> {
    // A greeting can be "Yes".
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true })
        .map_err(|cause| ImportError::Yaml(cause.without_snippet().to_string()))
}
