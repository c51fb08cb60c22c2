//! Answers that the user gives in a file, before any question is asked.

use std::path::Path;

use conclave_debate::{Clarification, text};

use crate::{
    Failure, Result,
    config::json::{self, Node},
    read_text,
};

/// A question that has no answer is left out, with a notice.
pub fn read(path: &Path, notices: &mut Vec<String>) -> Result<Vec<Clarification>> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let all = parse(&read_text(path)?, is_json).map_err(|why| Failure::unreadable(path, why))?;
    let (open, answers): (Vec<_>, _) = all.into_iter().partition(|given| given.answer.is_empty());
    if let [first, rest @ ..] = &open[..] {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        notices.push(format!("{name} has no answer to “{}”{more}.", json::shown(&first.question)));
    }
    Ok(answers)
}

fn parse(source: &str, is_json: bool) -> std::result::Result<Vec<Clarification>, String> {
    let source = text::plain(source);
    let mut all = if is_json || looks_like_json(&source) {
        json::parse(&source).and_then(|tree| in_json(&tree)).map_err(|fault| fault.to_string())?
    } else {
        in_lines(&source)
    };
    all.retain(|given| !(given.question.is_empty() && given.answer.is_empty()));
    Ok(all)
}

fn pair(question: &str, answer: &str) -> Clarification {
    Clarification { question: text::one_line(question), answer: answer.trim().into() }
}

/// Text can begin with a bracket too, as in "[Scale] Forty shops".
fn looks_like_json(source: &str) -> bool {
    let source = json::unfenced(source);
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut marks = lines.flat_map(str::chars).filter(|c| !c.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('{' | '['), Some('"' | '“' | '{' | '}' | ']')))
}

fn in_json(node: &Node) -> json::Result<Vec<Clarification>> {
    let Ok(fields) = node.object() else {
        let each = node.items().into_iter().map(|item| match item.object() {
            Ok(_) => in_json(item),
            Err(_) => Ok(vec![pair("", &item.prose()?)]),
        });
        return Ok(each.collect::<json::Result<Vec<_>>>()?.concat());
    };
    let has = |wanted| fields.all().any(|(key, _)| json::is_same_key(key, wanted));
    if has("question") || has("answer") {
        let text = |key| fields.read(key, Node::prose).map(Option::unwrap_or_default);
        return match has("answer") {
            true => Ok(vec![pair(&text("question")?, &text("answer")?)]),
            false => Err(node.fault("has no field `answer`")),
        };
    }
    let each = fields.all().map(|(key, value)| match json::is_same_key(key, "answers") {
        _ if !value.is_present() => Ok(vec![pair(key, "")]),
        true => in_json(value),
        false => Ok(vec![pair(key, &value.prose()?)]),
    });
    Ok(each.collect::<json::Result<Vec<_>>>()?.concat())
}

/// What follows a label such as "Q:" or "Answer:".
fn labelled<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (label, rest) = text::bullet(line).unwrap_or(line).split_once(": ")?;
    let label = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    (label.eq_ignore_ascii_case(word) || label.eq_ignore_ascii_case(&word[..1])).then_some(rest)
}

fn in_lines(source: &str) -> Vec<Clarification> {
    let mut all: Vec<Clarification> = Vec::new();
    for line in source.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let answer = labelled(line, "answer");
        let bare = text::bullet(line).unwrap_or(line).trim_matches(['#', '*', '_', ' ']);
        let asks = answer.is_none() && bare.ends_with(['?', '？', '؟']);
        match (labelled(line, "question").or(asks.then_some(bare)), all.last_mut()) {
            (Some(question), _) => all.push(pair(question, "")),
            (None, Some(open)) if open.answer.is_empty() => {
                *open = pair(&open.question, answer.unwrap_or(line));
            }
            (None, _) => all.push(pair("", answer.unwrap_or(line))),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use conclave_testing::{edited, seeded};
    use proptest::prelude::*;

    use super::*;

    const SAME: &[&str] = &[
        "Skipped?\nHow many users?\n40\n\nIt runs on one server.",
        "## Skipped?\r\n1. **How many users?**\r\n40\r\nIt runs on one server.",
        "Question 1: Skipped?\nQ2: How many users?\nA2: 40\n- answer: It runs on one server.",
        r#"[{"Skipped?": ""}, {"question": "How many users?", "answer": 40}, "It runs on one server.", ""]"#,
        r#"{"Skipped?": null, "How many users?": "40", "": "It runs on one server."}"#,
        "```json\n// mine\n{\"answers\": [{\"Question\": \"Skipped?\", \"Answer\": null},\n\
         {“question”: “How many users?”, “answer”: 40,}, {'answer': ['It runs on one server.']}]}\n```",
    ];

    #[test]
    fn text_and_json_give_the_same_answers() {
        let expected = [
            pair("Skipped?", ""),
            pair("How many users?", "40"),
            pair("", "It runs on one server."),
        ];
        for source in SAME {
            assert_eq!(parse(source, false).unwrap(), expected, "{source}");
        }
        assert_eq!(parse("多少？\nA: 40?", false).unwrap(), [pair("多少？", "40?")]);
        assert_eq!(parse("[Scale] 40", false).unwrap(), [pair("", "[Scale] 40")]);
    }

    #[test]
    fn broken_json_is_refused_by_line_and_never_taken_for_text() {
        for (source, is_json, expected) in [
            ("[1,", true, "line 1: it is not valid JSON"),
            ("{\n\"How many?\" 40}", false, "line 2: it is not valid JSON"),
            ("{\"Why?\": 1,\n\"Why?\": 2}", false, "line 2: `Why?` is already set on line 1"),
            (r#"[{"question": "Why?", "reply": 1}]"#, false, "`[0]` has no field `answer`"),
            (r#"{"Why?": {"a": 1}}"#, false, "`Why?` has to be text"),
        ] {
            let error = parse(source, is_json).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn a_question_without_an_answer_is_reported() {
        let (folder, mut notices) = (tempfile::tempdir().unwrap(), Vec::new());
        let path = folder.path().join("a.txt");
        std::fs::write(&path, "How many?\nPerhaps 40?\nWhere?\nHere").unwrap();
        assert_eq!(read(&path, &mut notices).unwrap(), [pair("Where?", "Here")]);
        assert_eq!(notices, ["a.txt has no answer to “How many?” and 1 more."]);
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn edited_answers_are_plain_or_refused_by_line(source in edited(SAME)) {
            match parse(&source, false) {
                Ok(all) => for Clarification { question, answer } in all {
                    prop_assert_eq!(text::one_line(&question), question);
                    prop_assert_eq!(text::plain(&answer), answer);
                },
                Err(error) => prop_assert!(error.starts_with("line "), "{error}"),
            }
        }
    }
}
