//! Answers that the user gives in a file, before any question is asked.

use conclave_record::Clarification;
use conclave_text as text;

use super::json::{self, Node};

/// From the text of the file `name`. A question that has no answer is left out, with a notice.
pub fn read(
    name: &str,
    source: &str,
    notices: &mut Vec<String>,
) -> Result<Vec<Clarification>, String> {
    let all = parse(source, name.to_lowercase().ends_with(".json"))?;
    let (open, answers): (Vec<_>, _) = all.into_iter().partition(|given| given.answer.is_empty());
    if let [first, rest @ ..] = &open[..] {
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        notices.push(format!("{name} has no answer to “{}”{more}.", json::shown(&first.question)));
    }
    Ok(answers)
}

fn parse(source: &str, is_json: bool) -> Result<Vec<Clarification>, String> {
    let source = text::plain(source);
    let mut all = if is_json || looks_like_json(&source) {
        json::parse(&source, in_json).map_err(|fault| fault.to_string())?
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
    let source = text::markdown::unfenced(source);
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut marks = lines.flat_map(str::chars).filter(|c| !c.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('{' | '['), Some('"' | '“' | '{' | '}' | ']')))
}

fn in_json(node: &Node) -> json::Result<Vec<Clarification>> {
    if !node.is_object() {
        let each = node.items().into_iter().map(|item| match item.is_object() {
            true => in_json(&item),
            false => Ok(vec![pair("", &item.prose()?)]),
        });
        return Ok(each.collect::<json::Result<Vec<_>>>()?.concat());
    }
    let fields = node.children();
    let has = |wanted| fields.iter().any(|field| json::is_same_key(field.key, wanted));
    if has("question") || has("answer") {
        let text = |key| node.get(key)?.prose();
        return match has("answer") {
            true => Ok(vec![pair(&text("question")?, &text("answer")?)]),
            false => Err(node.fault("has no field `answer`")),
        };
    }
    let each = fields.iter().map(|field| match json::is_same_key(field.key, "answers") {
        true if field.is_present() => in_json(field),
        _ => Ok(vec![pair(field.key, &field.prose()?)]),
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
        let (source, mut notices) = ("How many?\nPerhaps 40?\nWhere?\nHere", Vec::new());
        assert_eq!(read("a.txt", source, &mut notices).unwrap(), [pair("Where?", "Here")]);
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
