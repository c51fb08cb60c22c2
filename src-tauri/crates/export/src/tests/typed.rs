//! What people type reads as they typed it.

use super::*;

const PROBLEM: &str = "\
Reminders cost **$40 a month**, and `Vec<T>` holds each *appointment_id*. This line is
wrapped.
Short line
another one

## Requirements

- No slot twice
  - even after a restart
- See [the rates](http://a.b), ![a plan](c.png) and <b>this</b>

3. Third
7. Seventh

| Load | Limit |
|---|---|
| `a_b` | > 5 \\| 6 | spare |

```mermaid
a --> b
  `c` <i>
```

[rates]: rates.csv
";

fn quotation(problem: &str) -> String {
    markdown::document(&[problem::quoted(problem)])
}

fn asking(problem: &str) -> SessionView {
    let mut session = decision_record::debate();
    session.summary.question = problem.into();
    session
}

#[test]
fn a_problem_keeps_its_markdown() {
    let expected = r"
> Reminders cost **$40 a month**, and `Vec<T>` holds each *appointment_id*. This line is wrapped.
>
> Short line
>
> another one
>
> **Requirements**
>
> - No slot twice
>   - even after a restart
> - See \[the rates\]\(http\://a.b), !\[a plan\]\(c.png) and \<b>this\</b>
>
> 3. Third
> 7. Seventh
>
> | Load | Limit |  |
> |---|---|---|
> | `a_b` | > 5 \| 6 | spare |
>
> *mermaid*
>
> ```
> a --> b
>   `c` <i>
> ```
>
> \[rates\]\: rates.csv
";
    assert_eq!(quotation(PROBLEM), expected[1..]);
    assert!(single::markdown(&asking(PROBLEM)).contains(expected));
    let page = single::html(&asking(PROBLEM));
    for part in [
        "<strong>Requirements</strong>",
        "<li><span>7.</span><p dir=\"auto\">Seventh</p>",
        "<td><code>a_b</code></td><td>&gt; 5 | 6</td>",
        "[the rates](http://a.b), ![a plan](c.png) and &lt;b&gt;this&lt;/b&gt;",
        "<pre><code>a --&gt; b\n  `c` &lt;i&gt;</code></pre>",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn a_long_problem_opens_with_its_beginning_and_is_given_in_full_later() {
    let markdown = single::markdown(&asking(&"- One of many needs.\n".repeat(50)));
    let (opening, rest) = markdown.split_once("## The problem in full").unwrap();
    assert!(opening.contains("> - One of many needs.\n>\n> …\n"), "{opening}");
    assert_eq!(rest.matches("> - One of many needs.\n").count(), 50);
}

#[test]
fn a_problem_may_nest_without_end() {
    for mark in ["> ", "- ", "1. "] {
        assert!(quotation(&(mark.repeat(5000) + "word")).ends_with("word\n"));
    }
}

#[test]
fn only_what_could_be_markup_is_escaped() {
    let written = |text: &str| markdown::document(&document::paragraphs(text));
    for text in [
        "appointment_id costs $40, or $50 to $60 for R&D",
        "a < b, b > 5, <5 ms and a <= c | d",
        "1.5 GB in C:\\data for C#",
        "2 * 3 is ~5 or ~7 (US$40)",
    ] {
        assert_eq!(written(text), format!("{text}\n"));
    }
    for (text, expected) in [
        ("> 5", r"\> 5"),
        ("$x$ and $$y$$", r"$x\$ and \$\$y\$\$"),
        ("~a~ ~~b~~ _c_", r"~a\~ \~\~b\~\~ \_c\_"),
        ("a #tag ^id &lt; <5@b>", r"a \#tag \^id \&lt; \<5@b>"),
        ("==a== %%b%%", r"\=\=a=\= %\%b%\%"),
    ] {
        assert_eq!(written(text), format!("{expected}\n"));
    }
}

#[rustfmt::skip]
const MORE: &[&str] = &[
    "~", "^", "<", ">", "&", ";", "#", "=", "5", "@", "**", "\n- ", "\n  - ", "\n> ", "\n3. ", "\n```\n",
    "\n|a|b|\n|-|-|\n", "\n[x]: y\n", "`$`", " $4 ", "*a*", "**b**", "&#32;", "&#10;",
];

fn typed() -> impl Strategy<Value = String> {
    vec(prop_oneof![select(MARKUP), select(MORE)], 0..16).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn a_line_renders_as_itself_wherever_it_stands(text in typed()) {
        let line = document::Line::from(&text);
        let blocks = [
            document::paragraph(line.clone()),
            document::Block::Bullets(vec![line.clone(), line.clone()]),
            document::Block::Table(vec![vec![line.clone(), line]]),
        ];
        let (markdown, mut rendered) = (markdown::document(&blocks), String::new());
        for event in events(&markdown) {
            match event {
                Event::Text(part) | Event::Code(part) => rendered.push_str(&part),
                Event::Start(Tag::Paragraph | Tag::List(None) | Tag::Item) | Event::End(_) => {}
                Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableCell) => {}
                other => prop_assert!(false, "{markdown:?} gave {other:?}"),
            }
        }
        prop_assert_eq!(rendered.replace('`', ""), text::one_line(&text).replace('`', "").repeat(5));
    }

    #[test]
    fn a_problem_stays_in_its_quotation_inert_and_with_all_its_letters(text in typed()) {
        let (markdown, mut rendered) = (quotation(&text), String::new());
        prop_assert!(markdown.trim().lines().all(|line| line.starts_with('>')), "{markdown:?}");
        for event in events(&markdown) {
            match event {
                Event::Text(part) | Event::Code(part) => rendered.push_str(&part),
                Event::Start(Tag::CodeBlock(kind)) => {
                    prop_assert_eq!(kind, pulldown_cmark::CodeBlockKind::Fenced("".into()))
                }
                Event::Start(Tag::Paragraph | Tag::BlockQuote(None) | Tag::List(_) | Tag::Item) => {}
                Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell) => {}
                Event::Start(Tag::Strong | Tag::Emphasis) | Event::End(_) => {}
                other => prop_assert!(false, "{markdown:?} gave {other:?}"),
            }
        }
        let letters = |text: &str| text.replace("&amp;", "").replace(|c: char| !c.is_alphabetic(), "");
        prop_assert_eq!(letters(&rendered), letters(&text), "{}", markdown);
    }
}
