//! A session's turns and remarks, as blocks.

use std::collections::HashMap;

use conclave_record::{
    Blueprint, Calculation, Case, CitationView, Course, Coverage, Detail, Finding, MODERATOR,
    Phase, Section, SessionView, TurnPlace, USER, Working,
};
use conclave_text as text;

use crate::{
    diagram::Diagram,
    document::{Block, Line, Part, Target, heading, labelled, paragraph, quoted, speaker},
    sources,
};

/// A turn or a remark.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub place: &'a TurnPlace,
    pub text: &'a str,
    pub detail: Option<&'a Detail>,
    pub target: Target,
    /// The address of the server that it came from.
    pub server: Option<&'a str>,
    /// What its source tags are checked against, if they are to be footnotes.
    citations: Option<&'a [CitationView]>,
    /// Whether lines with no blank one between them are a list.
    has_lists: bool,
    /// Whether the debate was dropped after it, out of care for the user. It is then no part of a result.
    pub is_withdrawn: bool,
}

/// What people read, in order, with source tags left where they stand.
pub fn items(session: &SessionView) -> Vec<Item<'_>> {
    gather(session, None)
}

/// The same with footnotes. A remark can repeat any turn's words, so it takes `all` citations.
pub fn footnoted_items<'a>(session: &'a SessionView, all: &'a [CitationView]) -> Vec<Item<'a>> {
    gather(session, Some(all))
}

fn gather<'a>(session: &'a SessionView, all: Option<&'a [CitationView]>) -> Vec<Item<'a>> {
    let turns: HashMap<_, _> = session.turns.iter().map(|turn| (&turn.place.key, turn)).collect();
    let details: HashMap<_, _> =
        session.remarks.iter().map(|remark| (&remark.place.key, &remark.detail)).collect();
    let (seats, readable) = (&session.summary.seats, session.readable());
    let is_panel = !session.summary.kind.is_conversation();
    let dropped_at = readable.iter().position(|(place, _)| !is_panel && place.phase == Phase::Care);
    let item = |(index, (place, text)): (usize, (&'a TurnPlace, &'a str))| {
        let (turn, by_user) = (turns.get(&place.key).copied(), place.seat == USER);
        let tone = seats.iter().position(|seat| seat.id == place.seat);
        Item {
            place,
            text,
            detail: details.get(&place.key).copied().and_then(Option::as_ref),
            target: Target { index, tone },
            server: match turn {
                Some(turn) => turn.server.as_deref(),
                None => tone.and_then(|seat| seats[seat].server.as_deref()),
            },
            citations: all.filter(|_| !by_user).map(|all| turn.map_or(all, |turn| &turn.citations)),
            has_lists: !by_user && is_panel,
            is_withdrawn: dropped_at.is_some_and(|at| index < at),
        }
    };
    readable.into_iter().enumerate().map(item).collect()
}

impl Item<'_> {
    pub fn is(&self, phases: &[Phase]) -> bool {
        phases.contains(&self.place.phase)
    }

    pub fn label(&self) -> String {
        text::capitalised(self.place.label.as_deref().unwrap_or_default())
    }

    /// "System Architect, proposal"
    pub fn title(&self) -> String {
        match &self.place.label {
            Some(_) if self.place.seat == MODERATOR => self.label(),
            Some(label) => format!("{}, {label}", self.place.speaker),
            None => self.place.speaker.clone(),
        }
    }

    /// Some of its words.
    pub fn line(&self, words: &str) -> Line {
        match self.citations {
            Some(citations) => sources::footnoted(words, self.text, citations),
            None => words.into(),
        }
    }

    fn paragraphs(&self, words: &str) -> Vec<Block> {
        words.lines().map(|line| paragraph(self.line(line))).collect()
    }

    fn bullets(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Block {
        Block::Bullets(lines.into_iter().map(|line| self.line(line.as_ref())).collect())
    }

    pub fn body(&self) -> Vec<Block> {
        let lines = self.text.lines();
        let body = match self.detail {
            Some(Detail::Verdict(verdict)) => {
                let issues = if verdict.open_issues.is_empty() { "" } else { "Open issues:" };
                [
                    vec![paragraph(Line::from(verdict.headline()).strong())],
                    self.paragraphs(&verdict.reasoning),
                    vec![paragraph(issues), self.bullets(&verdict.open_issues)],
                ]
                .concat()
            }
            Some(Detail::Coverage { rows, reliable }) => vec![self.coverage(rows, *reliable)],
            Some(Detail::Facts { items }) => {
                vec![Block::Bullets(items.iter().map(|fact| fact.line().into()).collect())]
            }
            Some(Detail::Blueprint(blueprint)) => self.blueprint(blueprint),
            Some(Detail::Decisions { items }) => {
                items.iter().flat_map(|one| self.entry(&one.subject, one.particulars())).collect()
            }
            Some(Detail::Calculations { items }) => items.iter().flat_map(calculation).collect(),
            Some(Detail::Finding(finding)) => self.finding(finding),
            Some(Detail::Case(Case { particulars, options })) => {
                let title = if options.is_empty() { "" } else { Case::OPTIONS };
                let options = Block::Numbered(options.iter().map(Line::from).collect());
                vec![
                    Block::Bullets(particulars.iter().map(Line::from).collect()),
                    paragraph(title),
                    options,
                ]
            }
            Some(Detail::Options { courses }) => courses
                .iter()
                .zip(1..)
                .flat_map(|(course, number)| self.course(course, number))
                .collect(),
            Some(Detail::Inquiries { items, by_when }) => {
                vec![self.bullets(items), paragraph(by_when)]
            }
            Some(Detail::Outcome(_)) => self.paragraphs(self.text),
            Some(_) => vec![self.bullets(lines)],
            None if !self.has_lists => self.paragraphs(self.text),
            None if self.is(&[Phase::Issue, Phase::Clash]) => {
                let (issue, positions) = self.text.split_once('\n').unwrap_or((self.text, ""));
                vec![paragraph(self.line(issue)), self.bullets(positions.lines())]
            }
            // Prose has a blank line between its paragraphs, and a list has none.
            None if lines.clone().count() > 1 && !self.text.contains("\n\n") => {
                vec![self.bullets(lines)]
            }
            None => self.paragraphs(self.text),
        };
        self.place.quote.as_deref().map(quoted).into_iter().chain(body).collect()
    }

    /// Its body, under its title in bold.
    pub fn titled(&self) -> Vec<Block> {
        [vec![paragraph(Line::from(self.title()).strong())], self.body()].concat()
    }

    /// Its body under its speaker's name, or after its label if it is the moderator's.
    pub fn spoken(&self) -> Vec<Block> {
        let (place, mut body) = (self.place, self.body());
        if self.is(&[Phase::Options]) {
            return vec![Block::Part(Part::Aside(self.target), body)];
        }
        if place.seat == MODERATOR {
            let label = Some(self.label()).filter(|label| !label.is_empty());
            let label =
                Line::from(label.unwrap_or_else(|| place.speaker.clone())).and(".").strong();
            match body.first_mut() {
                Some(Block::Paragraph(line)) => *line = label.then(std::mem::take(line)),
                _ => body.insert(0, paragraph(label)),
            }
            return vec![Block::Part(Part::Aside(self.target), body)];
        }
        let title = [
            speaker(&place.seat, &place.speaker, self.target.tone),
            place.label.as_deref().unwrap_or_default().into(),
            self.server.map_or("", |_| "on a server").into(),
        ];
        body.insert(0, heading(4, Line::joined(title, " · ")));
        vec![Block::Part(Part::Turn(self.target), body)]
    }

    fn coverage(&self, rows: &[Coverage], reliable: bool) -> Block {
        let judged = if reliable { "Judged" } else { "Judged (unreliable)" };
        let row = |Coverage { requirement, state, how, by }: &Coverage| {
            let how = if how.is_empty() {
                Line::default()
            } else {
                self.line(how).then(format!("({by})"))
            };
            let (number, text) = (format!("R{}", requirement.number), &requirement.text);
            vec![number.into(), text.into(), requirement.weight().into(), state.name().into(), how]
        };
        let head = ["", "Requirement", "Weight", judged, "How"].map(Line::from).into();
        Block::Table([head].into_iter().chain(rows.iter().map(row)).collect())
    }

    fn course(&self, course: &Course, number: u32) -> [Block; 2] {
        self.entry(&format!("Option {number}. {}", course.text), course.particulars())
    }

    fn entry(&self, title: &str, particulars: Vec<(&str, String)>) -> [Block; 2] {
        [paragraph(Line::from(title).strong()), self.particulars(particulars)]
    }

    fn particulars<'l>(&self, all: impl IntoIterator<Item = (&'l str, impl AsRef<str>)>) -> Block {
        let all = all.into_iter();
        let all = all.map(|(label, text)| labelled(&format!("{label}:"), self.line(text.as_ref())));
        Block::Bullets(all.collect())
    }

    fn blueprint(&self, blueprint: &Blueprint) -> Vec<Block> {
        let parts = blueprint.parts.iter().filter(|part| !part.job.is_empty());
        let parts = parts.map(|part| (&*part.name, &part.job));
        let mut blocks = vec![self.particulars(parts)];
        if let Some(diagram) = Diagram::of(blueprint) {
            let flows = diagram.flow_lines().map(|flow| self.line(&flow)).collect();
            blocks.extend([Block::Diagram(diagram), Block::Numbered(flows)]);
        }
        blocks
    }

    fn finding(&self, finding: &Finding) -> Vec<Block> {
        if let Some(folded) = finding.folded() {
            return self.paragraphs(&folded);
        }
        let quote = finding.span.iter().map(|span| Block::Quote(vec![paragraph(&span.quote)]));
        [
            vec![paragraph(Line::from(finding.headline()).strong())],
            quote.collect(),
            self.paragraphs(&finding.problem),
            vec![self.particulars(finding.particulars())],
        ]
        .concat()
    }
}

fn calculation(calculation: &Calculation) -> [Block; 2] {
    let steps = calculation.steps.iter().map(Working::line).map(Line::from);
    [paragraph(Line::from(calculation.headline()).strong()), Block::Bullets(steps.collect())]
}

/// The items' bodies, under a heading wherever `title` changes.
pub fn grouped<'a>(
    items: impl IntoIterator<Item = &'a Item<'a>>,
    level: usize,
    title: impl Fn(&Item) -> String,
    body: impl Fn(&Item) -> Vec<Block>,
) -> Vec<Block> {
    let (mut blocks, mut last) = (Vec::new(), None);
    for item in items {
        if last.replace(title(item)) != last {
            blocks.push(heading(level, title(item)));
        }
        blocks.extend(body(item));
    }
    blocks
}

/// The user's questions after the close, and the answers.
pub fn afterwards(items: &[Item], body: impl Fn(&Item) -> Vec<Block>) -> Vec<Block> {
    let asked = items.iter().filter(|item| item.place.section == Section::Afterwards);
    grouped(asked, 2, |item| item.place.heading.clone(), body)
}
