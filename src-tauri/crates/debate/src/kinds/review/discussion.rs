//! Phase 3: the findings go on the table, and voices answer each other along the tension map and
//! wherever their findings conflict. Profiles stay private.

use conclave_personas::Tension;
use conclave_record::{FindingKind, Phase, Place, Reference, Severity};
use conclave_text as text;
use minijinja::context;

use super::{Made, PROMPTS, ROOM, Review};
use crate::{
    prompt::{Form, Spoken, Thread, Words},
    script::{Script, each},
};

const PHASE: Phase = Phase::Discussion;
const STANCES: &[&str] = &["agree", "disagree"];
const SHARES: &str = "shares";
/// A dissent is kept unless the moderator is this sure that it shares the finding.
const NO_DISSENT: f32 = 0.9;
const ENDINGS: [&str; 2] = ["trade-off", "misunderstanding"];
/// How alike two findings are when they are one: on the same passage, and on any.
const DUPLICATE: [f32; 2] = [0.7, 0.85];
/// Findings are compared in groups of this many, since the cost grows with the square.
const COMPARED: usize = 300;
/// Conflicts beyond this many are reported without being discussed.
const MOST_CONFLICTS: usize = 6;

/// Some voices answer one voice's finding.
struct Topic {
    /// Whether it sets all the others against one voice.
    is_central: bool,
    title: String,
    about: String,
    finding: usize,
    owner: usize,
    answering: Vec<usize>,
}

pub(super) struct Clash {
    /// An index among the merged findings.
    pub finding: usize,
    /// Each voice that answered, and whether it agreed.
    stances: Vec<(usize, bool)>,
    /// The decision that it forces, if it is a real trade-off.
    pub decision: Option<String>,
}

impl Review<'_> {
    /// Every finding, a duplicate as part of the one that it repeats.
    pub(super) async fn merge(&self, script: &mut Script<'_>) -> Vec<Made> {
        let groups = each(script, self.findings.chunks(COMPARED), 1, async |script, group| {
            let problems: Vec<_> = group.iter().map(|made| made.finding.problem.clone()).collect();
            let ranked = script.rank(problems.clone(), problems).await;
            let mut kept: Vec<(usize, Made)> = Vec::new();
            for (at, made) in group.iter().enumerate() {
                let repeats = |(first, other): &&mut (usize, Made)| {
                    let same_passage =
                        made.finding.span.is_some() && other.finding.span == made.finding.span;
                    let least = DUPLICATE[usize::from(!same_passage)];
                    // What instruments find is worded alike, and each passage has to be mended.
                    made.is_own_view()
                        && !self.is_carried(&made.finding)
                        && (same_passage || other.is_own_view())
                        // A voice that makes one point about two passages wants both mended.
                        && (same_passage || !other.voices.contains(&made.voices[0]))
                        && ranked[at]
                            .iter()
                            .any(|&(column, likeness)| column == *first && likeness >= least)
                };
                let Some((_, first)) = kept.iter_mut().find(repeats) else {
                    kept.push((at, made.clone()));
                    continue;
                };
                first.finding.merged.push(made.finding.number);
                first.finding.severity = first.finding.severity.min(made.finding.severity);
                if !first.voices.contains(&made.voices[0]) {
                    first.voices.push(made.voices[0]);
                    first.finding.voices.extend(made.finding.voices.clone());
                }
            }
            kept
        })
        .await;
        groups.into_iter().flatten().map(|(_, made)| made).collect()
    }

    pub(super) async fn discuss(&self, script: &mut Script<'_>, table: &mut [Made]) -> Vec<Clash> {
        let topics = self.topics(script, table).await;
        let (central, others) =
            topics.split_at(topics.iter().take_while(|topic| topic.is_central).count());
        let mut clashes = Vec::new();
        for topics in [central, others] {
            let held = each(script, topics, ROOM, async |script, topic| {
                self.clash(script, topic, &table[topic.finding]).await
            });
            clashes.extend(held.await);
        }
        for clash in &clashes {
            let finding = &mut table[clash.finding].finding;
            for &(voice, agrees) in &clash.stances {
                if agrees { &mut finding.agreed } else { &mut finding.disagreed }
                    .push(self.name(voice).to_owned());
            }
        }
        clashes
    }

    /// For each tension and each direction, the gravest finding that the other side did not make and
    /// has not answered, and of those the nearest to the tension. Then the conflicts.
    async fn topics(&self, script: &mut Script<'_>, table: &[Made]) -> Vec<Topic> {
        let whys = self.tensions.iter().map(|tension| tension.why.clone()).collect();
        let ranked = script
            .rank(whys, table.iter().map(|made| made.finding.problem.clone()).collect())
            .await;
        let mut topics: Vec<Topic> = Vec::new();
        let yet_to_answer = |topics: &[Topic], finding: usize, voice: usize| {
            self.can_argue(voice, &table[finding])
                && !table[finding].voices.contains(&voice)
                && !topics
                    .iter()
                    .any(|topic| topic.finding == finding && topic.answering.contains(&voice))
        };
        for (Tension { a, b, why }, nearest) in self.tensions.iter().zip(ranked) {
            let title = format!("{} vs {}", a.map_or("All", |a| self.name(a)), self.name(*b));
            let sides = match *a {
                Some(a) => vec![(*b, vec![a]), (a, vec![*b])],
                None => vec![(*b, self.voices().collect())],
            };
            for (owner, mut answering) in sides {
                let open = nearest.iter().map(|near| near.0).filter(|&at| {
                    table[at].voices.contains(&owner)
                        && answering.iter().any(|&voice| yet_to_answer(&topics, at, voice))
                });
                if let Some(finding) = open.min_by_key(|&at| table[at].finding.severity) {
                    answering.retain(|&voice| yet_to_answer(&topics, finding, voice));
                    topics.push(Topic {
                        is_central: a.is_none(),
                        title: title.clone(),
                        about: why.clone(),
                        finding,
                        owner,
                        answering,
                    });
                }
            }
        }
        let most = topics.len() + MOST_CONFLICTS;
        for (finding, made) in table.iter().enumerate() {
            for other in table.iter().filter(|other| conflict(made, other)) {
                let (owner, voice) = (made.voices[0], other.voices[0]);
                if topics.len() < most && yet_to_answer(&topics, finding, voice) {
                    let title = format!("{} vs {}", self.name(voice), self.name(owner));
                    let about = "They weigh the same passage differently.".into();
                    topics.push(Topic {
                        is_central: false,
                        title,
                        about,
                        finding,
                        owner,
                        answering: vec![voice],
                    });
                }
            }
        }
        topics
    }

    /// A note is not worth arguing over, a sum is past it, and an earlier finding has had its turn. Shown
    /// a contradiction, a small model takes one of the two passages for the finding, and denies it.
    fn can_argue(&self, voice: usize, Made { finding, .. }: &Made) -> bool {
        finding.severity < Severity::Note
            && finding.kind != FindingKind::Arithmetic
            && (finding.against.is_none() || self.is_large(voice))
            && !self.is_carried(finding)
    }

    /// A voice's thread, with the passage of a finding in view.
    fn debating_thread(&self, voice: usize, made: &Made) -> Thread {
        let mut thread = self.voice_thread(voice, self.whole());
        self.show_passage(&mut thread, made.piece.as_ref());
        thread
    }

    /// A voice often says that it disagrees, and then gives a reason for the finding.
    async fn does_dispute(&self, script: &mut Script<'_>, made: &Made, said: &Spoken) -> bool {
        let mut thread = Thread::new(PROMPTS.plain("second_reader").asked, String::new());
        thread.exhibit("A criticism of a work", &made.summary());
        let reason = said.reply().split_once(", because ").map_or(said.reply(), |parts| parts.1);
        let reason = Words { text: text::capitalised(reason), keys: vec![said.key.clone()] };
        thread.exhibit("A comment on that", &reason);
        let form = Form::Choice(vec!["rejects".into(), SHARES.into()]);
        let read = script.work(None, PHASE, &thread, PROMPTS.plain("disputes"), form).await;
        read.is_none_or(|read| read.chance_of(SHARES) < NO_DISSENT)
    }

    async fn clash(&self, script: &mut Script<'_>, topic: &Topic, made: &Made) -> Clash {
        let (number, owner, summary) = (made.finding.number, topic.owner, made.summary());
        // What an instrument found seldom bears on the tension that pairs these voices.
        let about = if made.is_own_view() { format!("{}\n", topic.about) } else { String::new() };
        let opening = format!("{about}On the table: F{number} {}", summary.text);
        script.say(Phase::Clash, &topic.title, &opening).await;
        let title = format!("A finding by {}", self.name(owner));
        let answers = each(script, &topic.answering, 2, async |script, &voice| {
            let mut thread = self.debating_thread(voice, made);
            thread.exhibit(&title, &summary);
            let label = format!("answering {} on F{number}", self.name(owner));
            let target = Some(self.setup.seats[owner].id.clone());
            let refers_to = Some(Reference::Finding { number });
            let place =
                Place { target, refers_to, ..script.seat_place(voice, PHASE, Some(&label)) };
            let wording = PROMPTS.wording("answer", context! { other => self.name(owner) });
            let said = script.task(place, &thread, wording, Form::Stance(STANCES)).await?;
            let agrees = said.reply().starts_with(STANCES[0]);
            let counts = agrees || self.does_dispute(script, made, &said).await;
            counts.then(|| (voice, agrees, Words::from(said)))
        })
        .await;
        let answers: Vec<_> = answers.into_iter().flatten().collect();
        let stances = answers.iter().map(|answer| (answer.0, answer.1)).collect();
        let Some((dissenter, _, dissent)) = answers.iter().find(|answer| !answer.1) else {
            let names: Vec<_> = answers.iter().map(|answer| self.name(answer.0)).collect();
            let (owner, accepting) = (self.name(owner), text::listed(&names));
            let text = match names.is_empty() {
                true => {
                    format!("Nobody gave a reason against F{number}, so it stands as {owner}'s.")
                }
                false => format!("No disagreement is left: F{number} is accepted by {accepting}."),
            };
            script.say(Phase::Outcome, "Resolved", &text).await;
            return Clash { finding: topic.finding, stances, decision: None };
        };

        let objection = format!("{} answers", self.name(*dissenter));
        let mut thread = self.debating_thread(owner, made);
        thread.exhibit("Your finding", &summary);
        thread.exhibit(&objection, dissent);
        let place = script.place_to(owner, PHASE, "replying to", *dissenter);
        let reply = script.task(place, &thread, PROMPTS.plain("reply"), Form::Sentences(2)).await;

        let mut thread = self.thread(self.whole(), String::new());
        self.show_passage(&mut thread, made.piece.as_ref());
        thread.exhibit(&title, &summary);
        thread.exhibit(&objection, dissent);
        thread.exhibit(&format!("{} replies", self.name(owner)), &Words::of(reply));
        let place = script.work_place(None, PHASE);
        // A disagreement is kept unless the only dissenter was answered, and the moderator finds that it was none.
        let endings = ENDINGS.map(String::from);
        let real = answers.iter().filter(|answer| !answer.1).count() > 1
            || script.pick(place, &thread, PROMPTS.plain("ending"), &endings).await != Some(1);
        let (task, label) = if real {
            ("decision", "A real trade-off")
        } else {
            ("resolution", "A resolved misunderstanding")
        };
        let place = script.place(Phase::Outcome, Some(label));
        let said = script.task(place, &thread, PROMPTS.plain(task), Form::Sentences(1)).await;
        let decision = real.then(|| {
            said.map_or("The author has to decide whether to act on it.".into(), |said| said.text)
        });
        Clash { finding: topic.finding, stances, decision }
    }
}

/// Whether two findings on one passage are far apart in severity.
fn conflict(graver: &Made, other: &Made) -> bool {
    graver.piece.is_some()
        && graver.piece == other.piece
        && other.finding.severity as u8 >= graver.finding.severity as u8 + 2
}
