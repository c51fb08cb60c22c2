//! Answers that the user gives in a file, before any question is asked.

use std::path::Path;

use conclave_debate::{Clarification, text};
use serde_json::Value;

use crate::{Failure, Result, read_text};

pub fn read(path: &Path) -> Result<Vec<Clarification>> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    parse(&text::plain(&read_text(path)?), is_json)
        .map_err(|cause| Failure::unreadable(path, cause))
}

fn parse(source: &str, is_json: bool) -> std::result::Result<Vec<Clarification>, String> {
    let pair = |question: &str, answer: &str| Clarification {
        question: question.trim().into(),
        answer: answer.trim().into(),
    };
    let scalar = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Null => Some(String::new()),
        Value::Array(_) | Value::Object(_) => None,
        other => Some(other.to_string()),
    };
    let mut answers = Vec::new();
    match serde_json::from_str(source) {
        Ok(Value::Object(fields)) => {
            for (question, answer) in &fields {
                answers.push(pair(
                    question,
                    &scalar(answer).ok_or(format!("the answer to {question:?} is not a text"))?,
                ));
            }
        }
        Ok(Value::Array(items)) => {
            for (item, number) in items.iter().zip(1..) {
                let answer = scalar(item.get("answer").unwrap_or(item));
                let answer =
                    answer.ok_or(format!("item {number} is no text, and has no field `answer`"))?;
                answers.push(pair(item["question"].as_str().unwrap_or_default(), &answer));
            }
        }
        Err(cause) if is_json => return Err(format!("it is not JSON ({cause})")),
        _ => {
            let mut question = "";
            for line in source.lines().map(str::trim).filter(|line| !line.is_empty()) {
                if line.ends_with('?') {
                    question = line;
                } else {
                    answers.push(pair(std::mem::take(&mut question), line));
                }
            }
        }
    }
    answers.retain(|given| !given.answer.is_empty());
    Ok(answers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_json_give_the_same_answers() {
        for source in [
            "Skipped?\nHow many users?\n40\n\nIt runs on one server.",
            r#"[{"question": "How many users?", "answer": 40}, "It runs on one server.", ""]"#,
            r#"{"How many users?": "40", "": "It runs on one server.", "Skipped?": null}"#,
        ] {
            let answers = parse(source, false).unwrap();
            let pairs: Vec<_> =
                answers.iter().map(|given| (&*given.question, &*given.answer)).collect();
            assert_eq!(pairs, [("How many users?", "40"), ("", "It runs on one server.")]);
        }
        assert!(parse("[1,", true).unwrap_err().contains("line 1"));
    }
}
