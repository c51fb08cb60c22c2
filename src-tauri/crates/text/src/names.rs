//! Names and counts, as they are written in a sentence.

/// "1 round", "2 rounds".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The name, or if that is taken, the first that is not of `name`, `joint` and a number from 2.
pub fn numbered(name: &str, joint: char, is_taken: impl Fn(&str) -> bool) -> String {
    let later = (2..).map(|number| format!("{name}{joint}{number}"));
    std::iter::once(name.to_owned()).chain(later).find(|free| !is_taken(free)).unwrap_or_default()
}

/// For a sentence that is to go on from other words. "I" and "TLS" keep their capitals.
pub fn uncapitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if second.is_lowercase() || (first, second) == ('A', ' ') => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => sentence.into(),
    }
}

/// Replaces a name wherever it stands as whole words.
pub fn replace_name(text: &str, name: &str, with: &str) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(name) {
        let end = at + name.len();
        if !text[..at].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            replaced.extend([&text[done..at], with]);
            done = end;
        }
    }
    replaced + &text[done..]
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "A", "A and B", "A, B and C".
pub fn listed(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}
