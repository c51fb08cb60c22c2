//! What LaTeX's simple commands stand for.

/// How many arguments of a command are settings rather than text.
pub fn settings(command: &str) -> usize {
    match command {
        "addcontentsline" | "definecolor" => 3,
        "setlength" | "addtolength" | "setcounter" | "addtocounter" | "multirow" | "resizebox"
        | "rule" | "fontsize" | "markboth" | "newtheorem" => 2,
        "documentclass" | "usepackage" | "vspace" | "hspace" | "index" | "pagestyle"
        | "thispagestyle" | "bibliography" | "bibliographystyle" | "addbibresource" | "color"
        | "textcolor" | "colorbox" | "rowcolor" | "cellcolor" | "cline" | "cmidrule" | "href"
        | "scalebox" | "parbox" | "raisebox" | "rotatebox" | "phantom" | "nocite" | "thanks"
        | "hypersetup" | "graphicspath" | "lstset" | "captionsetup" | "pagenumbering"
        | "texorpdfstring" | "date" => 1,
        _ => 0,
    }
}

/// The same for an environment.
pub fn environment_settings(environment: &str) -> usize {
    match environment {
        "tabularx" | "tabulary" | "tabular*" | "wrapfigure" | "wraptable" => 2,
        "tabular" | "longtable" | "minipage" | "subfigure" | "subtable" | "multicols"
        | "thebibliography" | "minted" | "adjustbox" => 1,
        _ => 0,
    }
}

pub fn symbol(command: &str) -> Option<&str> {
    Some(match command {
        "%" | "&" | "$" | "#" | "_" | "{" | "}" | "LaTeX" | "TeX" => command,
        "ss" => "ß",
        " " | "\n" | "," | ";" | ":" | "quad" | "qquad" | "newline" | "hfill" | "newblock" => " ",
        "and" | "And" | "AND" => ", ",
        "ldots" | "dots" | "textellipsis" => "…",
        "textendash" => "–",
        "textemdash" => "—",
        "textbackslash" => "\\",
        "textless" => "<",
        "textgreater" => ">",
        "textasciitilde" => "~",
        "textdegree" => "°",
        "texttimes" => "×",
        "textmu" | "micro" => "µ",
        "textpm" => "±",
        "texteuro" => "€",
        "textsterling" => "£",
        "checkmark" => "✓",
        "S" => "§",
        "pounds" => "£",
        "euro" => "€",
        "copyright" => "©",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        "aa" => "å",
        "AA" => "Å",
        "ae" => "æ",
        "oe" => "œ",
        "i" => "i",
        _ => return None,
    })
}

/// The combining mark that a command puts on the next letter.
pub fn accent(command: &str) -> Option<char> {
    Some(match command {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        _ => return None,
    })
}

pub fn heading_level(command: &str) -> Option<usize> {
    Some(match command {
        "title" | "part" | "chapter" => 1,
        "section" => 2,
        "subsection" => 3,
        "subsubsection" => 4,
        "paragraph" | "subparagraph" => 5,
        _ => return None,
    })
}
