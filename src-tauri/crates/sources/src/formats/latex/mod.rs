//! LaTeX as prose. Mathematics stays in its own notation, which conveys it.

mod commands;
mod scanner;
mod source;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use scanner::{Scanner, VERBATIM};

use super::blocks::Block;
use super::draft::Draft;
use super::look::{LOWER, RAISE, STRUCK};
use crate::FileError;

/// How deeply arguments and macros are followed.
const DEEPEST: usize = 24;
/// In bytes, for all the macros of a document together: one can call itself twice.
const MOST_EXPANDED: usize = 4_000_000;
const EQUATIONS: &[&str] =
    &["equation", "align", "alignat", "gather", "multline", "eqnarray", "displaymath", "math"];
const TABLES: &[&str] = &["tabular", "tabularx", "tabulary", "longtable"];

#[derive(Default)]
struct Reader {
    draft: Draft,
    depth: usize,
    /// Each with its number of arguments, the default for an optional first one, and its body.
    macros: HashMap<String, (usize, Option<String>, String)>,
    expanded: usize,
    /// Of the preamble, only the definitions and the title count.
    is_in_preamble: bool,
    /// For each open list, the last number if it has numbers.
    lists: Vec<Option<usize>>,
    /// Whether the open figure has a caption yet. `None` outside a figure.
    figure: Option<bool>,
    figures: usize,
    tables: usize,
    /// The labels of the parts that have been numbered, and the latest number.
    labels: HashMap<String, usize>,
    number: Option<usize>,
}

pub fn read(
    bytes: &[u8],
    path: &Path,
    folder: &Path,
    inputs: &mut Vec<PathBuf>,
) -> Result<Vec<Block>, FileError> {
    let source = source::expand(bytes, path, folder, inputs)?;
    let source = Scanner(&source).environment("document");
    let pass = |labels| {
        let is_in_preamble = source.contains("\\begin{document}");
        let mut reader = Reader { is_in_preamble, labels, ..Reader::default() };
        reader.read(source);
        reader
    };
    // As in LaTeX itself, references forward are known only the second time.
    pass(pass(HashMap::new()).labels).draft.finish()
}

impl Reader {
    fn write(&mut self, text: &str) {
        if !self.is_in_preamble {
            self.draft.write(text);
        }
    }

    fn read(&mut self, source: &str) {
        if self.depth == DEEPEST {
            return self.write(source);
        }
        self.depth += 1;
        let scanner = &mut Scanner(source);
        loop {
            self.write(scanner.until(&['\\', '{', '}', '$', '&', '~', '\n', '-', '`', '\'']));
            let Some(mark) = scanner.next_char() else { break };
            match mark {
                '\\' => self.command(scanner),
                '$' if scanner.eat("$") => self.display(scanner.through("$$")),
                '$' => self.write(&format!("${}$", scanner.through("$"))),
                '&' if self.draft.is_in_row() => self.draft.start_cell(1, 1),
                '\n' if scanner.0.trim_start_matches([' ', '\t']).starts_with('\n') => {
                    self.draft.end_paragraph();
                }
                '\n' | '~' | '&' => self.write(" "),
                '-' if scanner.eat("--") => self.write("—"),
                '-' if scanner.eat("-") => self.write("–"),
                '`' if scanner.eat("`") => self.write("“"),
                '\'' if scanner.eat("'") => self.write("”"),
                '-' => self.write("-"),
                '`' | '\'' => self.write("'"),
                _ => {}
            }
        }
        self.depth -= 1;
    }

    fn enclose(&mut self, before: &str, source: &str, after: &str) {
        self.write(before);
        self.read(source);
        self.write(after);
    }

    fn display(&mut self, equation: &str) {
        self.write(&format!(" $${}$$ ", equation.trim()));
    }

    fn command(&mut self, scanner: &mut Scanner) {
        let name = scanner.name();
        match name {
            "begin" => self.begin(scanner),
            "end" => self.end(scanner.argument()),
            "newcommand" | "renewcommand" | "providecommand" | "def" => self.define(scanner),
            "newenvironment" | "renewenvironment" => _ = [(); 3].map(|()| scanner.argument()),
            source::UNREAD => self.draft.attach(Block::Unread(scanner.argument().into())),
            "(" => self.write(&format!("${}$", scanner.through("\\)"))),
            "[" => self.display(scanner.through("\\]")),
            "\\" | "tabularnewline" => {
                scanner.option();
                self.write(" ");
                if self.draft.is_in_row() {
                    self.draft.end_row();
                    self.draft.start_cell(1, 1);
                }
            }
            "par" => self.draft.end_paragraph(),
            "item" => self.item(scanner.option()),
            "bibitem" => self.draft.start_item(0, format!("[{}]", scanner.argument())),
            "verb" | "lstinline" => self.write(scanner.delimited()),
            "url" => self.write(scanner.argument()),
            "footnote" => self.enclose(" (", scanner.argument(), ")"),
            "textsuperscript" => {
                self.enclose(&RAISE.to_string(), scanner.argument(), &LOWER.to_string());
            }
            "sout" | "st" | "xout" | "deleted" => {
                scanner.argument();
                self.draft.name(STRUCK);
            }
            "multicolumn" => {
                let columns = scanner.argument().trim().parse().unwrap_or(1);
                scanner.argument();
                self.draft.table().into_iter().for_each(|table| table.span(columns, 1));
            }
            "caption" => self.caption(scanner.argument()),
            "includegraphics" => self.picture(scanner.argument()),
            "label" => {
                let label = scanner.argument().to_owned();
                self.labels.extend(self.number.map(|number| (label, number)));
            }
            "ref" | "eqref" | "autoref" | "cref" | "Cref" | "pageref" => {
                let label = scanner.argument();
                let number = self.labels.get(label).filter(|_| name == "ref");
                self.write(&number.map_or_else(|| format!("[{label}]"), usize::to_string));
            }
            _ if name.starts_with("cite") || name.ends_with("cite") && name != "nocite" => {
                self.write(&format!("[{}]", scanner.argument()));
            }
            _ => self.simple(name, scanner),
        }
    }

    /// An unknown command is dropped, and its arguments are read as text.
    fn simple(&mut self, name: &str, scanner: &mut Scanner) {
        if let Some(level) = commands::heading_level(name) {
            let was_in_preamble = self.is_in_preamble;
            self.is_in_preamble &= name != "title";
            self.draft.start_heading(level);
            self.read(scanner.argument());
            self.draft.end_paragraph();
            self.is_in_preamble = was_in_preamble;
        } else if let Some(body) = self.call(name, scanner) {
            self.read(&body);
        } else if let Some(symbol) = commands::symbol(name) {
            self.write(symbol);
            // The space after a letter's command only ends its name.
            if symbol != name && symbol.chars().all(char::is_alphabetic) {
                scanner.eat(" ");
            }
        } else if let Some(mark) = commands::accent(name) {
            let letter = scanner.group().unwrap_or_else(|| {
                let rest = scanner.0.trim_start().trim_start_matches('\\');
                let letter;
                (letter, scanner.0) = rest.split_at(rest.ceil_char_boundary(1));
                letter
            });
            let mark = if letter.is_empty() { name.to_owned() } else { mark.to_string() };
            self.enclose("", letter, &mark);
        } else {
            if name == "cmidrule" && scanner.eat("(") {
                scanner.through(")");
            }
            for _ in 0..commands::settings(name) {
                scanner.argument();
            }
        }
    }

    fn define(&mut self, scanner: &mut Scanner) {
        scanner.eat("*");
        let name = match scanner.group() {
            Some(name) => name.trim().trim_start_matches('\\'),
            None if scanner.eat("\\") => scanner.name(),
            None => return,
        };
        let count = scanner.option().and_then(|count| count.parse().ok());
        let default = scanner.option().map(str::to_owned);
        let count = count.unwrap_or(0).max(scanner.until(&['{']).matches('#').count());
        self.macros.insert(name.into(), (count.min(9), default, scanner.argument().into()));
    }

    /// A macro's body with its arguments put in.
    fn call(&mut self, name: &str, scanner: &mut Scanner) -> Option<String> {
        let (count, default, body) = self.macros.get(name)?;
        let argument = |at| match default {
            Some(default) if at == 0 => scanner.option().unwrap_or(default),
            _ => scanner.group().unwrap_or_default(),
        };
        let arguments: Vec<_> = (0..*count).map(argument).collect();
        let mut called = String::new();
        for (at, piece) in body.split('#').enumerate() {
            let number = piece.get(..1).and_then(|digit| digit.parse::<usize>().ok());
            let parts = match number.and_then(|number| arguments.get(number.checked_sub(1)?)) {
                Some(argument) if at > 0 => [*argument, &piece[1..]],
                _ => [if at > 0 { "#" } else { "" }, piece],
            };
            self.expanded += parts[0].len() + parts[1].len() + 1;
            if self.expanded > MOST_EXPANDED {
                return Some(arguments.join(" "));
            }
            called.extend(parts);
        }
        Some(called)
    }

    fn begin(&mut self, scanner: &mut Scanner) {
        let name = scanner.argument();
        let kind = name.trim_end_matches('*');
        if EQUATIONS.contains(&kind) {
            return self.display(scanner.environment(name));
        }
        self.draft.end_paragraph();
        scanner.option();
        for _ in 0..commands::environment_settings(name) {
            scanner.argument();
        }
        match kind {
            _ if VERBATIM.contains(&name) => self.draft.code(scanner.environment(name)),
            "document" => self.is_in_preamble = false,
            "comment" | "filecontents" => _ = scanner.environment(name),
            "tikzpicture" | "picture" => {
                scanner.environment(name);
                self.picture("");
            }
            "abstract" => self.read("\\section{Abstract}"),
            "thebibliography" => self.read("\\section{References}"),
            "itemize" | "description" | "enumerate" => {
                self.lists.push((kind == "enumerate").then_some(0));
            }
            "figure" | "wrapfigure" => self.figure = Some(false),
            // Its caption is a part of the figure's, and takes no number.
            "subfigure" => {
                let mut part = Scanner(scanner.environment(name));
                part.through("\\caption");
                self.read(part.argument());
            }
            _ if TABLES.contains(&kind) => {
                self.draft.start_table();
                self.draft.start_cell(1, 1);
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        match name.trim_end_matches('*') {
            "itemize" | "description" | "enumerate" => _ = self.lists.pop(),
            "figure" | "wrapfigure" if self.figure.take() == Some(false) => self.picture(""),
            kind if TABLES.contains(&kind) => return self.draft.end_table(),
            _ => {}
        }
        if name.contains("figure") || name.trim_end_matches('*').ends_with("table") {
            self.number = None;
        }
        self.draft.end_item();
    }

    fn item(&mut self, label: Option<&str>) {
        let marker = match self.lists.last_mut() {
            Some(Some(last)) if label.is_none() => {
                *last += 1;
                format!("{last}.")
            }
            _ => "-".into(),
        };
        self.draft.start_item(self.lists.len().saturating_sub(1), marker);
        self.enclose("", label.unwrap_or_default(), " ");
    }

    fn picture(&mut self, file: &str) {
        if self.figure.is_none() && !self.is_in_preamble {
            self.draft.attach(Block::Figure(file.into()));
        }
    }

    fn caption(&mut self, source: &str) {
        let (kind, count) = match &mut self.figure {
            Some(has_caption) => {
                *has_caption = true;
                self.draft.attach(Block::Figure(String::new()));
                ("Figure", &mut self.figures)
            }
            None => ("Table", &mut self.tables),
        };
        *count += 1;
        self.number = Some(*count);
        let opening = format!("{kind} {count}: ");
        self.draft.end_paragraph();
        self.enclose(&opening, source, "");
        self.draft.end_paragraph();
    }
}
