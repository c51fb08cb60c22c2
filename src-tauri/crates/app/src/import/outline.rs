//! As much Markdown as a `reference.md` uses: headings, bullets and tables.

use conclave_debate::text::bullet;

use super::prose::plain;

/// A heading and the text up to the next one.
pub struct Part {
    /// 0 for what precedes the first heading.
    pub level: usize,
    pub title: String,
    pub line: usize,
    pub text: String,
}

impl Part {
    /// The title in lower case, without a number before it or a translation after it.
    pub fn label(&self) -> String {
        let title = plain(&self.title).to_lowercase();
        title
            .split(['(', '—', '–', ':'])
            .next()
            .unwrap_or_default()
            .trim_matches(|c: char| !c.is_alphabetic())
            .to_owned()
    }
}

pub fn heading(line: &str) -> Option<(usize, &str)> {
    let line = line.trim();
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    (level > 0 && (title.is_empty() || title.starts_with(char::is_whitespace)))
        .then(|| (level, title.trim()))
}

pub fn parse(text: &str) -> Vec<Part> {
    let mut parts = vec![Part { level: 0, title: String::new(), line: 1, text: String::new() }];
    let mut in_code = false;
    for (line, content) in (1..).zip(text.lines()) {
        in_code ^= content.trim_start().starts_with("```");
        if let Some((level, title)) = heading(content).filter(|_| !in_code) {
            parts.push(Part {
                level,
                title: title.trim_end_matches([' ', '#']).to_owned(),
                line,
                text: String::new(),
            });
        } else if let Some(part) = parts.last_mut() {
            part.text.extend([content.trim_end(), "\n"]);
        }
    }
    parts
}

/// Each bullet or paragraph on one line, without its mark. Tables are left out.
pub fn items(text: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in text.lines().map(str::trim) {
        let is_text = !line.starts_with('|') && line.contains(char::is_alphanumeric);
        match (bullet(line), items.last_mut()) {
            _ if !is_text => {}
            (None, Some(last)) if is_open && !line.starts_with("**") => last.extend([" ", line]),
            (bullet, _) => items.push(bullet.unwrap_or(line).to_owned()),
        }
        is_open = is_text;
    }
    items
}

/// What follows `**Key**:` in a bullet or paragraph.
pub fn field(text: &str, key: &str) -> Option<String> {
    items(text).iter().find_map(|item| {
        let (label, value) = item.split_once(':')?;
        let value =
            if label.matches("**").count() == 1 { value.trim_start_matches("**") } else { value };
        plain(label).to_lowercase().ends_with(key).then(|| value.trim().to_owned())
    })
}

/// The cells of each table row, the header first.
pub fn rows(text: &str) -> Vec<Vec<String>> {
    let rows = text
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with('|') && line.contains(char::is_alphanumeric));
    rows.map(|row| row[1..].trim_end_matches('|').split('|').map(plain).collect()).collect()
}
