//! Taking LaTeX's pieces off the front of a text. Whatever is never closed runs to the end.

/// Environments whose content is not LaTeX.
pub const VERBATIM: &[&str] = &["verbatim", "verbatim*", "Verbatim", "lstlisting", "minted"];
/// In bytes. A bracket that is not closed by then is text.
const LONGEST_OPTION: usize = 400;

/// What is left to read.
pub struct Scanner<'a>(pub &'a str);

impl<'a> Scanner<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(length);
        taken
    }

    pub fn next_char(&mut self) -> Option<char> {
        let next = self.0.chars().next()?;
        self.take(next.len_utf8());
        Some(next)
    }

    pub fn eat(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    pub fn until(&mut self, marks: &[char]) -> &'a str {
        self.take(self.0.find(marks).unwrap_or(self.0.len()))
    }

    /// What precedes `end`, which is dropped.
    pub fn through(&mut self, end: &str) -> &'a str {
        let before;
        (before, self.0) = self.0.split_once(end).unwrap_or((self.0, ""));
        before
    }

    /// The rest of an environment.
    pub fn environment(&mut self, name: &str) -> &'a str {
        self.through(&format!("\\end{{{name}}}"))
    }

    /// Up to the `\else` or `\fi` of an `\iffalse`.
    pub fn through_false_branch(&mut self) {
        let mut open = 1;
        while open > 0 && !self.0.is_empty() {
            self.through("\\");
            match self.name() {
                "fi" => open -= 1,
                "else" if open == 1 => open = 0,
                "iff" | "ifthenelse" => {}
                name => open += usize::from(name.starts_with("if")),
            }
        }
    }

    /// A command's name, after its backslash: letters, or one other character.
    pub fn name(&mut self) -> &'a str {
        let letters = self.0.bytes().take_while(|b| b.is_ascii_alphabetic() || *b == b'@').count();
        self.take(if letters > 0 { letters } else { self.0.ceil_char_boundary(1) })
    }

    /// The argument of `\verb`.
    pub fn delimited(&mut self) -> &'a str {
        self.eat("*");
        let Some(mark) = self.next_char() else { return "" };
        let inside = self.until(&[if mark == '{' { '}' } else { mark }, '\n']);
        self.next_char();
        inside
    }

    /// What stands between the next braces, if braces come next.
    pub fn group(&mut self) -> Option<&'a str> {
        self.0 = self.0.trim_start().strip_prefix('{')?;
        let (mut depth, mut is_escaped) = (1, false);
        let end = self.0.bytes().position(|byte| {
            match byte {
                b'{' if !is_escaped => depth += 1,
                b'}' if !is_escaped => depth -= 1,
                _ => {}
            }
            is_escaped = byte == b'\\' && !is_escaped;
            depth == 0
        });
        let inside = self.take(end.unwrap_or(self.0.len()));
        self.next_char();
        Some(inside)
    }

    /// What stands between the next square brackets, if they come next.
    pub fn option(&mut self) -> Option<&'a str> {
        let rest = self.0.trim_start_matches(' ').strip_prefix('[')?;
        let end = rest.bytes().take(LONGEST_OPTION).position(|byte| byte == b']')?;
        self.0 = &rest[end + 1..];
        Some(&rest[..end])
    }

    /// The next group, after any star and options.
    pub fn argument(&mut self) -> &'a str {
        self.eat("*");
        while self.option().is_some() {}
        self.group().unwrap_or_default()
    }
}
