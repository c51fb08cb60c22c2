use conclave_sources::{FileError, read_file};

use crate::{folder, place_of, read};

#[test]
fn markdown_keeps_its_lines_and_names_its_images() {
    let text =
        "# Port\n\n![The *outer* wall](w.png)\n\n`![code](c.png)`\n\n<img src=\"a/map.svg\">\n";
    let document = read("Port.MD", text.replace('\n', "\r\n")).unwrap();
    assert_eq!((&*document.title, &*document.text), ("Port.MD", text));
    assert_eq!(document.unread, ["Image: The outer wall (line 3)", "Image: map.svg (line 7)"]);
    assert_eq!(place_of(&document, "code"), "line 5");
    assert_eq!(document.place(usize::MAX), "line 8");
}

#[test]
fn restructured_text_names_its_images() {
    let document =
        read("a.rst", "Port\n====\n\n.. note:: Deep.\n\n.. figure:: a/map.png\n").unwrap();
    assert_eq!(document.unread, ["Image: map.png (line 6)"]);
}

#[test]
fn html_is_read_as_it_is_seen() {
    let page = r##"<!doctype html><title>Tab</title><style>p { color: red }</style>
        <script>if (a < b) write("<p>no</p>")</script><nav><a href=/>Home</a></nav>
        <p>Before   any
        heading.<h2>Fees &amp; <em>dues</em><a href="#fees">¶</a></h2>
        <div hidden><div>unseen</div>too</div><p>Paid <img src=x.png alt="A coin"> weekly.
        <ol start=3><li><p>Moor<ul><li>bow first</ul><li>Pay</ol>
        <table><tr><th>Boat<th>Fee<tr><td><p>Ketch</p><p>or yawl</p><td>9</table>
        <figure><img src=chart.png><figcaption>Figure 2: Takings</figcaption></figure>
        <pre>if late:
  fine()</pre><p>So <math><mfrac><mi>a</mi><mi>b</mi></mfrac></math>."##;
    let document = read("a.html", page).unwrap();
    assert_eq!(
        document.text,
        "Before any heading.\n\n## Fees & dues\n\nPaid weekly.\n\n3. Moor\n  - bow first\n4. Pay\n\n\
         Boat | Fee\nKetch or yawl | 9\n\nFigure 2: Takings\n\n```\nif late:\n  fine()\n```\n\n\
         So [equation].\n"
    );
    let unread = ["Hidden text", "Equation", "Image: A coin", "Figure 2: Takings"];
    assert_eq!(document.unread, unread.map(|name| format!("{name} (under “Fees & dues”)")));
    assert_eq!(place_of(&document, "Before"), "paragraph 1");
    assert_eq!(read("a.html", "<script>run()</script>"), Err(FileError::NoText));
}

#[test]
fn html_keeps_what_its_tags_and_styles_mean() {
    let page = r#"<style>.old, p.cut > b { color: red; text-decoration: line-through } .up { vertical-align: super }
        .tab { display: none } .tab.open { display: block } .wide { display: none }
        @media (min-width: 9em) { .wide { display: block } } @media print { p { display: none } }</style>
        <p>Pay <del>9</del><ins>4</ins><span class=old>0</span> for 10<span class=up>6</span>.<sup>2</sup>
        <p hidden>Draft<p class=cut>Moor <b>not</b> here.<div class=tab>Shut</div><div class="tab open">Open</div>
        <p class=wide>Wide<ol type=a><li hidden>Gone<li>First</ol>
        <p><input type=checkbox checked> Cats <input type=radio> Dogs <input value=12><select><option>a<option selected>b</select>
        <table><tr><td rowspan=2>North<td colspan=2>Shut<td>1<tr><td><td>2<td>3</table>"#;
    let document = read("a.html", page).unwrap();
    assert_eq!(
        document.text,
        "Pay 4 for 10^6.[2]\n\nMoor here.\n\nOpen\n\nWide\n\na. First\n\n☑ Cats ☐ Dogs 12 b\n\n\
         North | Shut |  | 1\nNorth |  | 2 | 3\n"
    );
    assert!(
        document.unread[0].starts_with(super::STRUCK) && document.unread[1].starts_with("Hidden")
    );
}

#[test]
fn latex_keeps_strikes_powers_and_merged_cells() {
    let source = r"May \sout{not} take 10\textsuperscript{6} \textmu g.
        \begin{tabular}{lll} A & B & C \\ \multicolumn{2}{c}{Shut} & 9 \end{tabular}";
    let document = read("a.tex", source).unwrap();
    assert_eq!(document.text, "May take 10^6 µg.\n\nA | B | C\nShut |  | 9\n");
    assert_eq!(document.unread, [format!("{} (paragraph 1)", super::STRUCK)]);
}

#[test]
fn the_bytes_of_a_picture_are_no_text() {
    let text = format!("![Map](data:image/png;base64,{})\nNext\n", "AbC+".repeat(50));
    let document = read("a.md", text).unwrap();
    assert_eq!(document.text, "![Map](data:image/png;base64,…)\nNext\n");
    assert_eq!(document.unread, ["Image: Map (line 1)"]);
}

#[test]
fn latex_is_read_as_prose() {
    let source = r#"\documentclass[a4paper]{article}
\usepackage{graphicx} \newcommand{\port}[1]{Port #1} \title{Dues at \port{Ash}}
\begin{document}\maketitle
\section*{Method}\label{sec:m}
The caf\'e pays 5\% % of what?
of \emph{all} takings~\cite[p.~2]{gray}---see Figure~\ref{f}.\footnote{At \url{a.org/x%20y}.}
\iffalse Cut. \fi

So $a_1 < b$ and \begin{equation} c = \frac{a}{b} \end{equation}
\begin{enumerate} \item ``Moor'' \item Pay \end{enumerate}
\begin{figure}[h]\includegraphics[width=2cm]{t.png}\caption{Takings}\label{f}\end{figure}
\begin{tabular}{|l|r|}\hline Boat & Fee \\ \multicolumn{1}{c}{Ketch} & 9 \\ \hline\end{tabular}
\begin{verbatim}
50% \input{x}
\end{verbatim}
\end{document} Notes."#;
    let document = read("a.tex", source).unwrap();
    assert_eq!(
        document.text,
        "# Dues at Port Ash\n\n## Method\n\n\
         The café pays 5% of all takings [gray]—see Figure 1. (At a.org/x%20y.)\n\n\
         So $a_1 < b$ and $$c = \\frac{a}{b}$$\n\n1. “Moor”\n2. Pay\n\nFigure 1: Takings\n\n\
         Boat | Fee\nKetch | 9\n\n```\n50% \\input{x}\n```\n"
    );
    assert_eq!(document.unread, ["Figure 1: Takings (under “Method”)"]);
}

#[test]
fn nesting_and_repetition_are_bounded() {
    let deep = |open: &str| format!("{}core", open.repeat(20_000));
    let files = [
        ("a.html", deep("<table><td><ul><li><div>")),
        ("a.tex", deep("\\footnote{")),
        ("a.tex", "\\def\\a{\\a\\a\\a} \\a core".into()),
    ];
    for (name, source) in files {
        assert!(read(name, source).unwrap().text.contains("core"));
    }
    let root = folder(&[
        ("a.tex", "\\input{b}".repeat(99)),
        ("b.tex", "\\input{c}".repeat(99)),
        ("c.tex", "c".into()),
    ]);
    assert_eq!(read_file(&root.path().join("a.tex")), Err(FileError::Inputs));
}

proptest::proptest! {
    #![proptest_config(conclave_testing::seeded(96))]

    #[test]
    fn any_markup_gives_landmarks_in_order(
        source in r"(\\(begin|end)\{(tabular|figure|itemize)\}|\\(def|verb|item|section|c|caption)|</?(td|tr|table|pre|li|h1|svg)>|[\\{}$&%#'\[\]é1 \n]){0,80}"
    ) {
        ["a.tex", "a.html"].into_iter().for_each(|name| super::read_or_refuse(name, &source));
    }
}

#[test]
fn html_keeps_apart_what_is_seen_apart() {
    let page = r#"<style>.row { display: flex } .hidden { display: none } @media (min-width: 9em) { .md\:block { display: block } }
        .own { list-style-type: none } .letters { list-style: lower-alpha }</style>
        <main aria-hidden=true><p class=row><b>2</b><b>15.00</b><p class="hidden md:block">Wide
        <h3><button>Can I cancel?</button></h3><blockquote><p>We pay 9.</blockquote><p>We pay 1<sup>1</sup>/<sub>2</sub>.
        <ol class=own><li>Uncounted</ol><ol class=letters><li>First</ol>
        <table><td>Bill<table><tr><td>Ink<td><td>3<tr><td>Pens<td>2</table></table></main>"#;
    assert_eq!(
        read("a.html", page).unwrap().text,
        "2 15.00\n\nWide\n\n### Can I cancel?\n\n> We pay 9.\n\nWe pay 1 1/₂.\n\n- Uncounted\na. First\n\n\
         Bill Ink ¦ ¦ 3 // Pens ¦ 2\n"
    );
}
