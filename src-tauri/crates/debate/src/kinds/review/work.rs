//! A user's documents as a protocol holds them: cut into sections that fit, and spans to quote.

use std::ops::Range;

use conclave_record::Span;
use conclave_text as text;
use serde::{Deserialize, Serialize};

use crate::setup::WorkFile;

/// No quotation is longer, in bytes.
const SPAN_BYTES: usize = 360;
/// Shorter sentences with no figure are quoted only from a work that has no longer ones.
const SPAN_WORDS: usize = 4;
/// A paragraph reaches no further than this to either side of a sentence.
const PARAGRAPH_BYTES: usize = 800;
const OUTLINE_BYTES: usize = 900;
/// More than a token holds on average in any text.
const TOKEN_BYTES: usize = 16;
/// The likeliest to hold a conclusion first.
const CONCLUDING: [&str; 5] = ["conclusion", "conclusions", "summary", "abstract", "results"];

/// Bytes of one of the work's files.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub file: usize,
    pub range: Range<usize>,
}

impl Piece {
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.file == other.file
            && self.range.start < other.range.end
            && other.range.start < self.range.end
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    pub files: Vec<WorkFile>,
    /// Together they hold all of the text, in order.
    pub sections: Vec<Vec<Piece>>,
}

impl WorkFile {
    /// Each heading's offset, level and title, whether it is marked or underlined. Code has none.
    fn headings(&self) -> Vec<(usize, usize, String)> {
        let source = match self.name.to_lowercase().ends_with(".rst") {
            // What underlines a heading there would open a block of code in Markdown.
            true => self.text.replace('~', "-"),
            false if self.is_prose() => self.text.clone(),
            false => String::new(),
        };
        let blocks = text::markdown::blocks(&source, |_, _| false);
        let headings = blocks.into_iter().filter_map(|block| {
            let text::markdown::Kind::Heading(level) = block.kind else { return None };
            let start = source[..block.range.start].rfind('\n').map_or(0, |at| at + 1);
            Some((start, level, block.text))
        });
        headings.collect()
    }
}

/// The range if it fits, or else its parts up to each `mark`, in chunks where those do not fit.
fn cut(
    source: &str,
    range: Range<usize>,
    mark: &str,
    room: &dyn Fn(&str) -> usize,
) -> Vec<Range<usize>> {
    let (whole, mut end) = (&source[range.clone()], range.start);
    if room(whole) >= whole.len() {
        return vec![range];
    }
    let chunks =
        whole.split_inclusive(mark).flat_map(|part| text::chunks(part, text::Layout::Lines, room));
    let ranges = chunks.map(|chunk| {
        end += chunk.len();
        end - chunk.len()..end
    });
    ranges.collect()
}

impl Work {
    /// Sections of about `budget` tokens at most, which end at a heading where one is near.
    pub fn new(files: Vec<WorkFile>, budget: usize, tokens: &dyn Fn(&str) -> usize) -> Self {
        let (mut sections, mut used): (Vec<Vec<Piece>>, _) = (vec![Vec::new()], 0);
        let cost = |file: &WorkFile| tokens(&file.name) + 4;
        let whole =
            files.iter().map(|file| cost(file) + tokens(&file.text)).sum::<usize>() <= budget;
        for (index, file) in files.iter().enumerate() {
            let most = budget.saturating_sub(cost(file));
            let room = |rest: &str| {
                let mut end = rest.floor_char_boundary(most.saturating_mul(TOKEN_BYTES));
                while end > 0 && tokens(&rest[..end]) > most {
                    end = rest.floor_char_boundary(end * 7 / 8);
                }
                end
            };
            for range in cut(&file.text, 0..file.text.len(), "\n\n", &room) {
                let block = &file.text[range.clone()];
                let size = tokens(block) + if range.start == 0 { cost(file) } else { 0 };
                let limit =
                    if block.starts_with('#') && used > budget * 3 / 4 { 0 } else { budget };
                if used > 0 && used + size > limit && !whole {
                    sections.push(Vec::new());
                    used = if range.start == 0 { 0 } else { cost(file) };
                }
                used += size;
                let section = sections.last_mut().expect("there is always one");
                match section.last_mut() {
                    Some(last) if last.file == index => last.range.end = range.end,
                    _ => section.push(Piece { file: index, range }),
                }
            }
        }
        Self { files, sections }
    }

    pub(crate) fn text(&self, piece: &Piece) -> &str {
        &self.files[piece.file].text[piece.range.clone()]
    }

    /// On one line.
    pub(crate) fn line(&self, piece: &Piece) -> String {
        text::one_line(self.text(piece))
    }

    /// All that can be quoted, in order, but for titles.
    pub(crate) fn sentences(&self) -> Vec<Piece> {
        let is_title =
            |piece: &Piece| self.files[piece.file].is_prose() && self.text(piece).starts_with("# ");
        let all = self.sections.iter().flat_map(|section| self.quotable(section));
        all.filter(|piece| !is_title(piece)).collect()
    }

    /// What stands with a piece between blank lines.
    pub(crate) fn paragraph(&self, Piece { file, range }: &Piece) -> Piece {
        let source = &self.files[*file].text;
        let before = source[..range.start].split_inclusive('\n').rev();
        let after = source[range.end..].split_inclusive('\n');
        // The piece's own line counts, however little is left of it.
        let reach = |lines: &mut dyn Iterator<Item = &str>, is_own: bool| {
            let lines = lines.take(PARAGRAPH_BYTES).enumerate();
            let kept =
                lines.take_while(|(at, line)| (is_own && *at == 0) || !line.trim().is_empty());
            kept.map(|(_, line)| line.len()).sum::<usize>()
        };
        let back = reach(&mut { before }, !source[..range.start].ends_with('\n'));
        let start = source.ceil_char_boundary(range.start - back.min(PARAGRAPH_BYTES));
        let on = reach(&mut { after }, true).min(PARAGRAPH_BYTES);
        Piece { file: *file, range: start..source.floor_char_boundary(range.end + on) }
    }

    /// The files and their headings, down to the deepest level that keeps it short.
    pub fn outline(files: &[WorkFile]) -> String {
        let headings: Vec<_> = files.iter().map(WorkFile::headings).collect();
        let to_level = |most: usize| {
            let line = |(file, headings): (&WorkFile, &Vec<(usize, usize, String)>)| {
                let titles =
                    headings.iter().filter(|heading| heading.1 <= most).map(|heading| &*heading.2);
                let titles = titles.collect::<Vec<_>>().join("; ");
                format!("{}{}{titles}", file.name, if titles.is_empty() { "" } else { ": " })
            };
            files.iter().zip(&headings).map(line).collect::<Vec<_>>().join("\n")
        };
        let fitting = (2..=4).rev().map(to_level).find(|outline| outline.len() <= OUTLINE_BYTES);
        fitting.unwrap_or_else(|| {
            let outline = to_level(if files.len() == 1 { 2 } else { 0 });
            let end = outline.floor_char_boundary(OUTLINE_BYTES);
            outline[..end].to_owned() + if end < outline.len() { "… (and more)" } else { "" }
        })
    }

    /// The sentences, list items and lines of code that can be quoted from some pieces.
    pub(crate) fn quotable(&self, pieces: &[Piece]) -> Vec<Piece> {
        let mut all = Vec::new();
        for &Piece { file, ref range } in pieces {
            let source = &self.files[file].text;
            // Lines that are wrapped prose stay together.
            let mut blocks: Vec<Range<usize>> = Vec::new();
            let (mut start, mut open) = (range.start, false);
            for line in source[range.clone()].split_inclusive('\n') {
                let goes_on = line
                    .trim_start()
                    .starts_with(|c: char| c.is_alphanumeric() || "£$€¥₹(“\"".contains(c))
                    && text::bullet(line.trim()).is_none();
                match blocks.last_mut() {
                    Some(block) if open && goes_on => block.end += line.len(),
                    _ => blocks.push(start..start + line.len()),
                }
                open = !line.trim().is_empty()
                    && !line.starts_with('#')
                    && !line.trim_end().ends_with([';', '{', '}', ':']);
                start += line.len();
            }
            for block in blocks {
                let mut start = block.start;
                for sentence in text::sentences(&source[block]) {
                    let parts = cut(source, start..start + sentence.len(), "\n", &|_| SPAN_BYTES);
                    start += sentence.len();
                    all.extend(parts.into_iter().map(|part| {
                        let kept = source[part.clone()].trim_end();
                        let end = part.start + kept.len();
                        let kept = text::bullet(kept.trim_start()).unwrap_or(kept.trim_start());
                        Piece { file, range: end - kept.len()..end }
                    }));
                }
            }
        }
        all.retain(|piece| !piece.range.is_empty());
        let says_something = |piece: &Piece| {
            let said = self.text(piece);
            let apparatus =
                said.starts_with("##") || (said.starts_with('[') && said.contains("]: "));
            let characters = said.chars().filter(|c| !c.is_ascii()).count();
            let has_a_figure = || {
                self.files[piece.file].is_prose()
                    && text::figures(said).iter().any(|it| it.is_plain)
            };
            !apparatus
                && (said.split_whitespace().count().max(characters) >= SPAN_WORDS || has_a_figure())
        };
        if all.iter().any(says_something) {
            all.retain(says_something);
        }
        all
    }

    /// The section most likely to say what the work is: where its README begins, or else its first.
    pub(crate) fn introduction(&self) -> usize {
        let readme =
            |piece: &Piece| self.files[piece.file].name.to_lowercase().starts_with("readme");
        self.sections.iter().position(|section| section.iter().any(readme)).unwrap_or(0)
    }

    /// The parts that sum the work up, or else the end of one in prose.
    pub(crate) fn conclusions(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let headings = file.headings();
            for (at, heading) in headings.iter().enumerate() {
                if let Some(rank) =
                    CONCLUDING.iter().position(|word| text::mentions(&heading.2, &[word]))
                {
                    let end = headings.get(at + 1).map_or(file.text.len(), |next| next.0);
                    pieces.push((rank, Piece { file: index, range: heading.0..end }));
                }
            }
        }
        pieces.sort_by_key(|piece| piece.0);
        let stated = self.quotable(&pieces.into_iter().map(|piece| piece.1).collect::<Vec<_>>());
        if !stated.is_empty() || !self.files.iter().all(WorkFile::is_prose) {
            return stated;
        }
        self.quotable(self.sections.last().map_or(&[], Vec::as_slice)).into_iter().rev().collect()
    }

    pub(crate) fn span(&self, piece: &Piece) -> Span {
        let file = &self.files[piece.file];
        Span {
            file: file.name.clone(),
            place: file.place(piece.range.start),
            start: piece.range.start as u32,
            end: piece.range.end as u32,
            quote: self.text(piece).to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const PARTS: &[&str] = &[
        "\n",
        "\n\n",
        " ",
        ". ",
        "# ",
        "- ",
        "word",
        "Long words here",
        "é",
        "父亲",
        "\"",
        "{",
        "```",
    ];

    fn file(text: &str) -> WorkFile {
        WorkFile { name: "a.md".into(), text: text.into(), ..WorkFile::default() }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn sections_hold_all_of_the_work_and_fit(
            texts in proptest::collection::vec(proptest::collection::vec(proptest::sample::select(PARTS), 1..200), 1..4),
            budget in 20..400usize,
        ) {
            let files: Vec<_> = texts.iter().map(|parts| file(&parts.concat())).collect();
            let work = Work::new(files.clone(), budget, &str::len);
            let read: String = work.sections.iter().flatten().map(|piece| work.text(piece)).collect();
            prop_assert_eq!(read, files.iter().map(|file| &*file.text).collect::<String>());
            for section in &work.sections {
                prop_assert!(section.iter().map(|piece| piece.range.len()).sum::<usize>() <= budget);
                for span in work.quotable(section) {
                    prop_assert!((1..=SPAN_BYTES).contains(&work.text(&span).len()));
                }
            }
        }
    }

    #[test]
    fn a_paragraph_lies_between_blank_lines() {
        let text = "The first stands alone.\r\n\r\nThe second is here.\r\nThe third goes on. So does the fourth.\r\n\r\nEnd";
        let work = Work::new(vec![file(text)], 999, &str::len);
        let paragraphs =
            work.sentences().into_iter().map(|piece| work.line(&work.paragraph(&piece)));
        let second = "The second is here. The third goes on. So does the fourth.";
        assert_eq!(
            paragraphs.collect::<Vec<_>>(),
            ["The first stands alone.", second, second, second]
        );
    }

    #[test]
    fn a_quotation_is_a_sentence_or_an_item_with_its_line() {
        let text = "## Summary\n[a]: http://a.example b c d\n\nIt is fast and\nvery safe. We never lose data.\n- One item without an end\n- Too short\n\n## Body\nAll of the rest.";
        let work = Work::new(vec![file(text)], 999, &str::len);
        let spans: Vec<_> = work.conclusions().iter().map(|piece| work.span(piece)).collect();
        assert_eq!(
            spans.iter().map(|span| (&*span.quote, &*span.place)).collect::<Vec<_>>(),
            [
                ("It is fast and\nvery safe.", "line 4"),
                ("We never lose data.", "line 5"),
                ("One item without an end", "line 6")
            ]
        );
        assert_eq!(Work::outline(&work.files), "a.md: Summary; Body");
        assert_eq!(
            Work::outline(&[file("Plan\n====\n\nText.\n\n----\n\nCost\n----\n")]),
            "a.md: Plan; Cost"
        );
        let code =
            WorkFile { name: "a.py".into(), ..file("# Summary of it\nlet us print all of this\n") };
        assert!(Work::new(vec![code], 999, &str::len).conclusions().is_empty());
    }
}
