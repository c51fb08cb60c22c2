//! The macros in a card's text. They are resolved once, on import, and alike each time.

use conclave_text::{self as text, capitalised};

use super::dialogue::START;
use super::gaps::{self, GAP};

/// In a debate, the one who asked is spoken of rather than played.
pub const USER: &str = "the user";
/// Names are filled in last, so that a comma or a brace in one is never read as part of a macro.
/// Plain text has no control characters to be mistaken for these.
const CHAR_MARK: char = '\u{1}';
const USER_MARK: char = '\u{2}';
/// Past this length the persona is refused anyway, and a long name must not multiply it further.
const MOST_BYTES: usize = 300_000;
/// Each level copies what is inside it.
const MOST_DEPTH: usize = 16;

/// The text with a `GAP` for each macro that has no value here, or None if it grows too long.
pub fn expand(source: &str, called: &str) -> Option<String> {
    let source = text::plain(source);
    let (mut done, mut rest) = (String::new(), source.as_str());
    // Where in `done` the open macros begin, and the open blocks such as {{#if}}…{{/if}}.
    let (mut open, mut blocks) = (Vec::new(), Vec::new());
    while let Some(next) = rest.chars().next() {
        if let Some((value, after)) = placeholder(rest) {
            done += &value;
            rest = after;
        } else if let Some(after) = rest.strip_prefix("{{")
            // Of three braces, the first is text.
            && (!after.starts_with('{') || after.starts_with("{{"))
        {
            open.push(done.len());
            // It stays if the macro is never closed.
            done.push(GAP);
            rest = after;
        } else if let Some(after) = rest.strip_prefix("}}")
            && let Some(start) = open.pop()
        {
            let inside = done.split_off(start);
            let inside = inside[1..].trim();
            blocks.truncate(blocks.partition_point(|&block| block < start));
            if inside.starts_with('#') || inside.starts_with("if ") {
                blocks.push(start);
                done.push(GAP);
            } else if inside.starts_with('/') && !inside.starts_with("//") {
                // A block's condition is about a chat, so what it holds is not known to be true.
                if let Some(block) = blocks.pop_if(|block| open.last() < Some(block)) {
                    let held = done.split_off(block);
                    let is_whole = held.ends_with('\n') || gaps::ends_sentence(&held);
                    done.extend((!is_whole).then_some(GAP));
                }
            } else {
                let value = (open.len() < MOST_DEPTH).then(|| value(inside, called)).flatten();
                done += &value.unwrap_or_else(|| GAP.into());
            }
            rest = after;
        } else {
            done.push(next);
            rest = &rest[next.len_utf8()..];
        }
        if done.len() > MOST_BYTES {
            return None;
        }
    }
    named(&done, called)
}

/// The name or the mark that `text` starts with, and what follows it. People often drop a brace.
fn placeholder(text: &str) -> Option<(String, &str)> {
    [("{{", "}}"), ("{{", "}"), ("{", "}"), ("<", ">")].into_iter().find_map(|(open, close)| {
        let rest = text.strip_prefix(open)?;
        let (inside, _) = rest[..rest.floor_char_boundary(20)].split_once(close)?;
        let value = match inside.trim().to_ascii_lowercase().as_str() {
            "char" | "bot" => CHAR_MARK.into(),
            "user" => USER_MARK.into(),
            "start" => START.into(),
            _ => return None,
        };
        Some((value, &rest[inside.len() + close.len()..]))
    })
}

fn value(inside: &str, called: &str) -> Option<String> {
    if inside.starts_with("//") {
        return Some(String::new());
    }
    let (name, argument) = inside.split_once([':', ' ', '\n']).unwrap_or((inside, ""));
    let argument = argument.trim_start().trim_start_matches(':');
    // FNV-1a stands in for chance: it is the same on every machine and in every release.
    let chance = called
        .bytes()
        .chain(argument.bytes())
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
        >> 8;
    Some(match name.to_ascii_lowercase().as_str() {
        "random" | "pick" if !argument.is_empty() => {
            let mut choices = choices(argument);
            choices.swap_remove(chance as usize % choices.len()).trim().to_owned()
        }
        "roll" => {
            let sides = argument.trim().trim_start_matches(['d', 'D']).parse().ok()?;
            (chance.checked_rem(sides)? + 1).to_string()
        }
        "reverse" => named(argument, called)?.chars().rev().collect(),
        "comment" | "hidden_key" => String::new(),
        // The rest are not in the specification, but need no chat to have a value.
        "trim" | "noop" | "original" | "banned" | "bias" => String::new(),
        "setvar" | "addvar" | "setglobalvar" | "addglobalvar" => String::new(),
        "newline" | "br" => "\n".into(),
        "space" => " ".into(),
        "charifnotgroup" => CHAR_MARK.into(),
        _ => return None,
    })
}

/// At least one. SillyTavern also parts them with `::`, and then a comma is text.
fn choices(list: &str) -> Vec<String> {
    if list.contains("::") {
        return list.split("::").map(str::to_owned).collect();
    }
    list.replace("\\,", "\0").split(',').map(|choice| choice.replace('\0', ",")).collect()
}

fn named(marked: &str, called: &str) -> Option<String> {
    let mut named = String::new();
    for c in marked.chars() {
        match c {
            CHAR_MARK => named += called,
            USER_MARK => {
                let before = named.trim_end_matches(' ');
                let opens = before.is_empty() || before.ends_with(['\n', '.', '!', '?']);
                named += &if opens { capitalised(USER) } else { USER.into() };
            }
            _ => named.push(c),
        }
        if named.len() > MOST_BYTES {
            return None;
        }
    }
    Some(named)
}
