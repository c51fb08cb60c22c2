//! Making imported text plain and short.

use conclave_text::{self as text, markdown};

/// One line without Markdown's marks, which a small model would imitate.
pub fn plain(text: &str) -> String {
    markdown::unmarked(&text::plain(text))
}

/// Each character's offset, with the number of words up to and including it. Two Chinese or Japanese
/// characters count as a word, and so does every stretch of twenty letters without a space.
fn counted(line: &str) -> impl Iterator<Item = (usize, usize)> {
    line.char_indices().scan((0_usize, 0), |(halves, run), (at, c)| {
        match c {
            ' ' => *run = 0,
            '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}' => *halves += 1,
            _ => {
                *halves += if *run % 20 == 0 { 2 } else { 0 };
                *run += 1;
            }
        }
        Some((at, halves.div_ceil(2)))
    })
}

/// In words.
pub fn length(line: &str) -> usize {
    counted(line).last().map_or(0, |(_, words)| words)
}

/// Not after an initial, which is common in a name.
fn sentence_ends(line: &str) -> impl Iterator<Item = usize> {
    let ends = text::sentences(line).into_iter().scan(0, |end, sentence| {
        *end += sentence.len();
        Some(line[..*end].trim_end())
    });
    let is_initial = |start: &str| {
        text::may_run_on(start) && start.trim_end_matches('.').ends_with(char::is_alphabetic)
    };
    ends.filter(move |start| text::ends_sentence(start) && !is_initial(start)).map(str::len)
}

/// Or as much of it as fits.
pub fn first_sentence(line: &str, most_words: usize) -> String {
    let start = leading(line, most_words);
    start[..sentence_ends(&start).next().unwrap_or(start.len())].to_owned()
}

/// The whole sentences that fit. When those would fill too little of the room, the whole parts of a
/// list with semicolons, or else the words.
pub fn leading(line: &str, most_words: usize) -> String {
    let Some((limit, _)) = counted(line).find(|&(_, words)| words > most_words) else {
        return line.to_owned();
    };
    match (sentence_ends(&line[..limit]).last(), line[..limit].rfind(';')) {
        (Some(end), _) if end * 4 >= limit => line[..end].to_owned(),
        (_, Some(end)) if end * 4 >= limit => format!("{}.", line[..end].trim_end()),
        _ if limit == 0 => String::new(),
        _ => format!("{}…", line[..limit].trim_end_matches([' ', ',', ';', ':', '—', '，'])),
    }
}
