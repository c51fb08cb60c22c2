//! Writes a regular expression as a GBNF grammar, which is what llama-server can hold a reply to.

use itertools::Itertools;
use regex_syntax::hir::{Class, Hir, HirKind};

pub(super) fn gbnf(tree: &Hir) -> String {
    let mut rules = Vec::new();
    let root = expression(tree, &mut rules);
    let rules = rules.iter().enumerate().map(|(number, rule)| format!("r{number} ::= {rule}\n"));
    format!("root ::= {root}\n{}", rules.collect::<String>())
}

fn escaped(c: char) -> String {
    match c {
        _ if c.is_ascii_alphanumeric() || c == ' ' => c.into(),
        ..='\x7f' => format!("\\x{:02X}", c as u32),
        _ => format!("\\U{:08X}", c as u32),
    }
}

fn expression(tree: &Hir, rules: &mut Vec<String>) -> String {
    let mut joined = |parts: &[Hir], between| {
        format!("({})", parts.iter().map(|part| expression(part, rules)).join(between))
    };
    let class = |ranges: &mut dyn Iterator<Item = (char, char)>| {
        let ranges = ranges.map(|(first, last)| format!("{}-{}", escaped(first), escaped(last)));
        format!("[{}]", ranges.collect::<String>())
    };
    match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => "\"\"".into(),
        HirKind::Literal(literal) => {
            let text = String::from_utf8_lossy(&literal.0);
            format!("\"{}\"", text.chars().map(escaped).collect::<String>())
        }
        HirKind::Class(Class::Unicode(set)) => {
            class(&mut set.iter().map(|range| (range.start(), range.end())))
        }
        HirKind::Class(Class::Bytes(set)) => {
            class(&mut set.iter().map(|range| (range.start().into(), range.end().into())))
        }
        HirKind::Capture(group) => expression(&group.sub, rules),
        HirKind::Concat(parts) => joined(parts, " "),
        HirKind::Alternation(parts) => joined(parts, " | "),
        // As a rule of its own, since llama.cpp limits the product of nested repetitions.
        HirKind::Repetition(repeated) => {
            let rule = expression(&repeated.sub, rules);
            rules.push(rule);
            let most = repeated.max.map(|most| most.to_string()).unwrap_or_default();
            format!("r{}{{{},{most}}}", rules.len() - 1, repeated.min)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pattern_becomes_rules_in_which_text_stays_text() {
        let tree = regex_syntax::parse(r#" No"é|([a-c]{2,}\?){1,3}"#).unwrap();
        let expected = r#"root ::= (" No\x22\U000000E9" | r1{1,3})
r0 ::= [a-c]
r1 ::= (r0{2,} "\x3F")
"#;
        assert_eq!(super::gbnf(&tree), expected);
    }
}
