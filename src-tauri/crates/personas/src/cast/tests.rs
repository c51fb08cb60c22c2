mod folders;
mod form;
mod shipped;
mod tensions;
mod voices;

use super::Cast;

const PAIR: &str = "- Ada: Auditor (ada.md)\n- Ben: Builder (ben.md)";

/// A folder with the given files, and a roster and three plain voices unless it has its own.
fn parse(files: &[(&str, &str)]) -> Result<Cast, String> {
    let usual = [
        ("characters.md", PAIR),
        ("ada.md", "You count."),
        ("ben.md", "You build."),
        ("cy.md", "You doubt."),
    ];
    let is_replaced = |name: &str| files.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
    let all = files.iter().chain(usual.iter().filter(|(name, _)| !is_replaced(name)));
    let all: Vec<_> = all.map(|(name, text)| (name.to_string(), text.to_string())).collect();
    Cast::parse(&all).map_err(|error| error.to_string())
}
