//! The user's side when an encounter, a design debate or a review waits: an answer, or a corrected text.

use conclave_app::{Result, Word};

use crate::{Context, print};

const HELP: &str = "Enter accepts it. N: TEXT replaces line N, -N removes it, N+ TEXT adds a line after it, and + TEXT one at the end.";

pub fn answer(context: &Context, question: &str, draft: Option<&str>) -> Result<Word> {
    let ask = |prompt: &str| context.keyboard.require(prompt);
    let Some(draft) = draft else {
        let text = ask(&format!("\n{question}\n(Enter skips it, and /skip all the rest)"))?;
        return Ok(match text.as_str() {
            "" => Word::Continue,
            "/skip" => Word::Close,
            _ => Word::Say { text },
        });
    };
    let mut lines: Vec<_> =
        draft.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect();
    let mut changed = false;
    loop {
        let listed: String =
            lines.iter().zip(1..).map(|(line, number)| format!("{number:3}  {line}\n")).collect();
        match ask(&format!("\n{listed}{question}\n{HELP}"))? {
            none if none.is_empty() && changed => return Ok(Word::Say { text: lines.join("\n") }),
            none if none.is_empty() => return Ok(Word::Continue),
            edit if apply(&mut lines, &edit).is_some() => changed = true,
            _ => print::note("That changed nothing."),
        }
    }
}

fn apply(lines: &mut Vec<String>, edit: &str) -> Option<()> {
    let count = lines.len();
    let index =
        |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < count);
    if let Some(text) = edit.strip_prefix('+') {
        lines.push(text.trim().to_owned());
    } else if let Some(number) = edit.strip_prefix('-') {
        lines.remove(index(number)?);
    } else {
        let (number, rest) = edit.split_at(edit.find([':', '+'])?);
        let (at, text) = (index(number)?, rest[1..].trim().to_owned());
        if rest.starts_with('+') { lines.insert(at + 1, text) } else { lines[at] = text }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_replaced_removed_and_added() {
        let mut lines = vec!["a".to_owned(), "b".to_owned()];
        let applied = ["2: c: d", "-1", "+ e", "-3", "0: x", "what", "1+ f: g"]
            .map(|edit| apply(&mut lines, edit).is_some());
        assert_eq!(applied, [true, true, true, false, false, false, true]);
        assert_eq!(lines, ["c: d", "f: g", "e"]);
    }
}
