//! Making imported text plain and short.

use conclave_debate::text::{self, one_line};

/// One line without Markdown's marks, which a small model would imitate.
pub fn plain(text: &str) -> String {
    let text = text::plain(text).replace(['*', '`'], "").replace("__", "");
    one_line(
        &text
            .lines()
            .map(|line| line.trim_start_matches(['#', '>', '-', '•', ' ']))
            .collect::<Vec<_>>()
            .join(" "),
    )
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

fn sentence_ends(line: &str) -> impl Iterator<Item = usize> {
    line.match_indices(['.', '!', '?', '。', '！', '？']).filter_map(|(at, mark)| {
        let rest = line[at + mark.len()..].trim_start_matches(['"', '”', '’', ')', '」']);
        let word = line[..at].rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_abbreviation =
            word.len() == 1 || ["Mr", "Mrs", "Ms", "Dr", "St", "Prof", "ca", "vs"].contains(&word);
        let starts_anew =
            rest.strip_prefix(' ').is_some_and(|next| !next.starts_with(char::is_lowercase));
        (!mark.is_ascii() || starts_anew && !is_abbreviation).then_some(line.len() - rest.len())
    })
}

pub fn first_sentence(line: &str) -> &str {
    &line[..sentence_ends(line).next().unwrap_or(line.len())]
}

/// The whole sentences that fit, or the words that fit when those would fill too little of the room.
pub fn leading(line: &str, most_words: usize) -> String {
    let Some((limit, _)) = counted(line).find(|&(_, words)| words > most_words) else {
        return line.to_owned();
    };
    match sentence_ends(line).take_while(|&end| end <= limit).last() {
        Some(end) if end * 4 >= limit => line[..end].to_owned(),
        _ if limit == 0 => String::new(),
        _ => format!("{}…", line[..limit].trim_end_matches([' ', ',', ';', ':', '—', '，'])),
    }
}
