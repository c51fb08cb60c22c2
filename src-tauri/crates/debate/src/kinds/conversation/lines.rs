//! The single sentences that the moderator writes on a case, and how much of one can be shown.

use conclave_text as text;

use crate::{guard::takes_their_life, table::Table};

/// One sentence. A figure, a title or an initial may keep its point.
pub const SENTENCE: &str = r#"([^\n.?。？।#*"]|[0-9]\.[0-9]|(Dr|Mrs?|Ms|St|[A-Z])\.){2,}[.?。？।]"#;
/// Two lines that are this alike say the same.
pub const SAME: f32 = 0.8;
/// Fewer words before a comma only lead up to the point.
const CLAUSE_WORDS: usize = 6;
/// No more words than this between two commas are an item of a list.
const ITEM_WORDS: usize = 4;
/// After a comma, these open an aside that the sentence may go on from.
const ASIDES: [&str; 5] = ["who ", "whose ", "which ", "as a ", "as an "];
/// These, or a participle, open what a sentence is whole without. Any other comma may stand inside a phrase.
const CONNECTIVES: [&str; 14] = [
    "and",
    "but",
    "or",
    "so",
    "as",
    "because",
    "since",
    "while",
    "though",
    "although",
    "even",
    "despite",
    "especially",
    "such",
];

/// Whether a line is whole, and keeps to the user's figures and to whose life it is.
pub fn is_sound(table: &Table, line: &str) -> bool {
    text::ends_sentence(line)
        && table.script.figures(&table.moderator_desk().thread).strange(line).is_empty()
        && !takes_their_life(line, &table.case.particulars)
}

/// A line's first clause, if that is sound. Other languages put a comma before clauses that a sentence
/// cannot do without, so there it is the whole line.
pub fn sound_part(table: &Table, line: &str) -> Option<String> {
    let line = text::one_line(line);
    let part = if table.script.setup.language().is_none() { first_clause(&line) } else { line };
    is_sound(table, &part).then_some(part)
}

/// A line up to the comma that ends its first clause. What a model adds after that is where it muddles the case.
fn first_clause(line: &str) -> String {
    let mut parts = line.split(", ").peekable();
    let (mut kept, mut in_aside) = (parts.next().unwrap_or_default().to_owned(), false);
    while let Some(part) = parts.next() {
        let opens_aside = ASIDES.iter().any(|aside| part.starts_with(aside));
        let is_added = match opens_aside {
            // The sentence does not go on from it.
            true => part.starts_with("which ") && parts.peek().is_none_or(|it| adds(part, it)),
            false => !in_aside && adds(&kept, part),
        };
        let last = kept.rsplit_once(", ").map(|parts| text::words(parts.1).len());
        let ends_a_list = ["and ", "or "].iter().any(|word| part.starts_with(word))
            && last.is_some_and(|words| words <= ITEM_WORDS);
        if is_added && !ends_a_list && text::words(&kept).len() >= CLAUSE_WORDS {
            return kept + ".";
        }
        kept.extend([", ", part]);
        in_aside = opens_aside;
    }
    kept
}

/// Whether the words after a comma are a further clause.
fn adds(before: &str, after: &str) -> bool {
    let first: Vec<_> = after.split(' ').take(2).collect();
    // In "a warm, loving home" the participle is an adjective.
    let is_in_phrase = matches!(before.rsplit(' ').nth(1), Some("a" | "an"));
    CONNECTIVES.contains(&first[0]) || (first.iter().any(|it| it.ends_with("ing")) && !is_in_phrase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_ends_with_its_first_clause_and_never_at_an_aside_or_inside_a_phrase() {
        for (kept, rest) in [
            ("By staying, you keep your £1,450 a week", ", and your husband needs it."),
            ("You keep it", "."),
            ("You can see more of your friends, help at home, and rest", ", which you need."),
            ("You would gain ten more years", ", which lets you teach, thereby helping her."),
            ("You would gain ten more years", ", potentially helping her."),
            ("You make sure that the shop, which he ran, is sold", ", which is fair."),
            ("You would come to have a deeper, more honest bond", ", as he wants."),
            ("You would give the boy a warm, loving home", "."),
            ("You would lose the time, money, friends and work that you have", "."),
            ("You make sure that your brother, who ran the shop, is paid", ", easing your mind."),
            ("You make sure that you and he, as a couple, have a home", "."),
        ] {
            assert_eq!(first_clause(&format!("{kept}{rest}")), format!("{kept}."));
        }
    }
}
