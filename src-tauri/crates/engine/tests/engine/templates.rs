use conclave_engine::{ChatTemplate, Message, Role};

use crate::references::{digest, read, recorded, test_data};

/// Compares a template with the digests of what Python's Jinja made of it.
fn assert_as_recorded(line: &str, folder: &std::path::Path) {
    let (name, digests) = line.split_once(' ').unwrap();
    let template = ChatTemplate::new(&read(folder.join(name)), "", "").unwrap();
    let conversations: Vec<serde_json::Value> =
        serde_json::from_str(&read(recorded("conversations.json"))).unwrap();
    assert_eq!(digests.split(' ').count(), conversations.len());
    for (messages, expected) in conversations.iter().zip(digests.split(' ')) {
        let rendered = template.render_directly(messages);
        let digest = digest(rendered.as_deref().unwrap_or("refused"));
        assert_eq!(format!("{digest:x}"), expected, "{name}: {rendered:?}");
    }
}

#[test]
fn what_transformers_adds_to_jinja_works_alike() {
    assert_as_recorded(read(recorded("templates.txt")).lines().next().unwrap(), &recorded(""));
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_templates_render_as_in_python() {
    let lines = read(recorded("templates.txt"));
    assert_eq!(lines.lines().count(), 8);
    lines.lines().skip(1).for_each(|line| assert_as_recorded(line, &test_data("templates")));
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_templates_keep_a_conversations_beginning_and_do_not_think() {
    let messages = [
        (Role::System, "Read src/thinker.rs /think"),
        (Role::User, "First."),
        (Role::Assistant, "Second."),
        (Role::User, "Third."),
    ];
    let messages = messages.map(|(role, content)| Message { role, content: content.into() });
    for file in std::fs::read_dir(test_data("templates")).unwrap() {
        let template = ChatTemplate::new(&read(file.unwrap().path()), "<s>", "</s>").unwrap();
        let [early, late] = [2, 4].map(|count| {
            let pieces = template.render(&messages[..count], "").unwrap();
            pieces.into_iter().map(|piece| piece.text).collect::<String>()
        });
        let (beginning, _) = early.split_once("First.").unwrap();
        assert!(beginning.contains(&messages[0].content) && late.starts_with(beginning), "{late}");
        assert_eq!(late.matches("<think>").count(), late.matches("</think>").count(), "{late}");
        assert!(!late.contains("Mode: /think"), "{late}");
        let long: Vec<_> = messages[1..3].iter().cycle().take(1001).cloned().collect();
        assert!(template.render(&long, "").unwrap().len() > 2000, "the fuel lasts");
    }
}
