//! Text without what a terminal or a word processor adds to it.

/// The text with Unix line ends and ordinary spaces, without a terminal's colour codes, and with no
/// control characters but newline and tab.
pub fn plain(text: &str) -> String {
    let keep = |c: char| match c {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some(c),
        '\u{a0}' => Some(' '),
        '\u{feff}' | '\u{fffe}' | '\u{ffff}' => None,
        _ => (!c.is_control() && !reorders(c)).then_some(c),
    };
    uncoloured(text).replace("\r\n", "\n").chars().filter_map(keep).collect()
}

/// Without a terminal's codes. By line, since one that never ends would take all the rest with it.
pub fn uncoloured(text: &str) -> String {
    text.split('\n').map(console::strip_ansi_codes).collect::<Vec<_>>().join("\n")
}

/// Whether a character makes what follows it show in another order than it is written in.
pub fn reorders(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn one_line(text: &str) -> String {
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_has_no_terminal_codes_and_keeps_its_lines() {
        let pasted = "\u{1b}[1;31m\u{1b}[Kred\u{1b}[m\u{a0}a[1m\r\nb\u{c}c\0\u{1b}]0;cut\nd";
        assert_eq!(plain(pasted), "red a[1m\nb\nc\nd");
        assert_eq!(one_line(pasted), "red a[1m b c d");
    }

    #[test]
    fn plain_text_reads_in_the_order_in_which_it_is_written() {
        assert_eq!(plain("pay \u{202e}001\u{202c} \u{2067}שלום\u{2069}"), "pay 001 שלום");
    }
}
