//! Which characters of a line need a backslash, in CommonMark, on GitHub or in Obsidian.

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Where a block could begin.
    Opening,
    Heading,
    Cell,
}

/// One line of Markdown, of which each character is either text or the writer's own markup.
#[derive(Default)]
pub struct Source {
    line: String,
    /// For each byte.
    is_text: Vec<bool>,
}

impl Source {
    pub fn text(&mut self, text: &str) {
        self.line += text;
        self.is_text.resize(self.line.len(), true);
    }

    pub fn markup(&mut self, markup: &str) {
        self.line += markup;
        self.is_text.resize(self.line.len(), false);
    }

    pub fn escaped(&self, place: Place, escapes_brackets: bool) -> String {
        let Self { line, is_text } = self;
        let opening = block_mark(line).filter(|_| place == Place::Opening);
        let may_hold_mail = line.contains('@');
        // Code cannot be escaped, so a dollar sign in it would close any before it.
        let has_code_dollar = line.match_indices('$').any(|(at, _)| !is_text[at]);
        let (mut out, mut unpaired) = (String::new(), Vec::new());
        for (at, c) in line.char_indices() {
            let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
            let (previous, next) = (before.chars().next_back(), after.chars().next());
            let is_spaced = previous == Some(' ') && next == Some(' ');
            let follows_word = previous.is_some_and(char::is_alphanumeric);
            let is_markup = match c {
                _ if !is_text[at] => false,
                _ if opening == Some(at) => true,
                '`' | '^' => true,
                '\\' => next.is_none_or(|next| next.is_ascii_punctuation()),
                '*' => !is_spaced,
                '_' => !(is_spaced || follows_word && next.is_some_and(char::is_alphanumeric)),
                '#' => !(is_spaced || follows_word),
                '|' => place == Place::Cell,
                '&' => after.trim_start_matches(is_in_entity).starts_with(';'),
                '<' => match next {
                    None | Some(' ') => false,
                    Some('0'..='9' | '=') => may_hold_mail,
                    _ => true,
                },
                '$' if has_code_dollar => true,
                '$' | '~' if previous == Some(c) || next == Some(c) => true,
                // These act only in pairs, and one that follows a space closes none.
                '$' | '~' if unpaired.contains(&c) => previous != Some(' '),
                '$' | '~' => {
                    unpaired.push(c);
                    false
                }
                '[' | ']' if escapes_brackets => true,
                // At the start it could be a task's box, and after another a wiki link.
                '[' => matches!(previous, None | Some('[')),
                '!' => previous == Some('[') || next == Some('[') && !is_text[at + 1],
                '(' => previous == Some(']'),
                // The last is a bare address, as is what begins with "www.".
                ':' => previous == Some(']') || after.starts_with("//"),
                '.' => ends_with_www(before),
                // Obsidian's comments and highlights.
                '%' | '=' => previous == Some(c),
                _ => false,
            };
            out.extend(is_markup.then_some('\\').into_iter().chain([c]));
        }
        out
    }
}

/// The offset of a mark that would make the line something other than a paragraph.
pub fn block_mark(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let opens = match rest.len() < line.len() {
        true => rest
            .strip_prefix(['.', ')'])
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')),
        false => rest.starts_with(['-', '+', '=', ':', '>', '|']),
    };
    opens.then_some(line.len() - rest.len())
}

pub fn ends_with_www(text: &str) -> bool {
    text.as_bytes().last_chunk::<3>().is_some_and(|last| last.eq_ignore_ascii_case(b"www"))
}

fn is_in_entity(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '#'
}
