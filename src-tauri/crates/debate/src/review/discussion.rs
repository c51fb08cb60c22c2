//! Phase 3: the findings go on the table, and voices answer each other along the tension map and
//! wherever their findings conflict. Profiles stay private.

use minijinja::context;

use super::{Made, ROOM, Review, words};
use crate::{
    Place, Tension,
    errand::{Errand, Form, Words},
    script::{Flow, Script},
    text,
};

const PHASE: &str = "discussion";
const STANCES: &[&str] = &["agree", "disagree"];
const ENDINGS: [&str; 2] = ["trade-off", "misunderstanding"];
/// How alike two findings are when they are one: on the same passage, and on any.
const DUPLICATE: [f32; 2] = [0.7, 0.85];
/// Findings are compared in groups of this many, since the cost grows with the square.
const COMPARED: usize = 300;
/// Conflicts beyond this many are reported without being discussed.
const MOST_CONFLICTS: usize = 6;

/// Some voices answer one voice's finding.
struct Topic {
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
    pub(super) fn merge(&self, script: &mut Script) -> Flow<Vec<Made>> {
        let all = self.findings.concat();
        let groups = script.each(all.chunks(COMPARED), 1, |script, group| {
            let problems: Vec<_> = group.iter().map(|made| made.finding.problem.clone()).collect();
            let ranked = script.rank(problems.clone(), problems)?;
            let mut kept: Vec<(usize, Made)> = Vec::new();
            for (at, made) in group.iter().enumerate() {
                let repeats = |(first, other): &&mut (usize, Made)| {
                    let same_passage =
                        made.finding.span.is_some() && other.finding.span == made.finding.span;
                    let least = DUPLICATE[usize::from(!same_passage)];
                    // A voice that makes one point about two passages wants both mended.
                    (same_passage || !other.voices.contains(&made.voices[0]))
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
            Ok(kept)
        })?;
        Ok(groups.into_iter().flatten().map(|(_, made)| made).collect())
    }

    pub(super) fn discuss(&self, script: &mut Script, table: &mut [Made]) -> Flow<Vec<Clash>> {
        let topics = self.topics(script, table)?;
        let (central, others) = topics
            .split_at(topics.iter().take_while(|topic| topic.title.starts_with("All vs")).count());
        let mut clashes = Vec::new();
        for topics in [central, others] {
            clashes.extend(script.each(topics, ROOM, |script, topic| {
                self.clash(script, topic, &table[topic.finding])
            })?);
        }
        for clash in &clashes {
            let finding = &mut table[clash.finding].finding;
            for &(voice, agrees) in &clash.stances {
                if agrees { &mut finding.agreed } else { &mut finding.disagreed }
                    .push(self.name(voice).to_owned());
            }
        }
        Ok(clashes)
    }

    /// For each tension and each direction, the gravest finding that the other side did not make and
    /// has not answered, and of those the nearest to the tension. Then the conflicts.
    fn topics(&self, script: &mut Script, table: &[Made]) -> Flow<Vec<Topic>> {
        let whys = self.tensions.iter().map(|tension| tension.why.clone()).collect();
        let ranked =
            script.rank(whys, table.iter().map(|made| made.finding.problem.clone()).collect())?;
        let mut topics: Vec<Topic> = Vec::new();
        let yet_to_answer = |topics: &[Topic], finding: usize, voice: usize| {
            !table[finding].voices.contains(&voice)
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
            for other in table.iter().filter(|other| self.conflict(made, other)) {
                let (owner, voice) = (made.voices[0], other.voices[0]);
                if topics.len() < most && yet_to_answer(&topics, finding, voice) {
                    let title = format!("{} vs {}", self.name(voice), self.name(owner));
                    let about = "They weigh the same passage differently.".into();
                    topics.push(Topic { title, about, finding, owner, answering: vec![voice] });
                }
            }
        }
        Ok(topics)
    }

    /// Whether two findings on one passage are far apart in severity, or come from voices of which one
    /// rejects the work and the other accepts it.
    fn conflict(&self, graver: &Made, other: &Made) -> bool {
        let verdicts = [graver, other].map(|made| self.verdicts[made.voices[0]]);
        let apart = other.finding.severity as u8 >= graver.finding.severity as u8 + 2;
        graver.finding.span.is_some()
            && graver.finding.span == other.finding.span
            && (apart || verdicts == [Some(2), Some(0)])
    }

    fn clash(&self, script: &mut Script, topic: &Topic, made: &Made) -> Flow<Clash> {
        let (number, owner, summary) = (made.finding.number, topic.owner, made.summary());
        script.say(
            "clash",
            &topic.title,
            &format!("{}\nOn the table: F{number} {}", topic.about, summary.text),
        )?;
        let title = format!("A finding by {}", self.name(owner));
        let answers = script.each(&topic.answering, 1, |script, &voice| {
            let mut thread = self.debating_thread(voice);
            thread.exhibit(&title, &summary);
            let label = format!("answering {} on F{number}", self.name(owner));
            let target = Some(self.setup.seats[owner].id.clone());
            let place = Place { target, ..script.seat_place(voice, PHASE, Some(&label)) };
            let wording = words("answer", context! { other => self.name(owner) });
            let said =
                script.errand(Errand::new(place, &thread, wording, Form::Stance(STANCES)))?;
            Ok(said.map(|said| (voice, said.reply().starts_with(STANCES[0]), Words::from(said))))
        })?;
        let answers: Vec<_> = answers.into_iter().flatten().collect();
        let stances = answers.iter().map(|answer| (answer.0, answer.1)).collect();
        let Some((dissenter, _, dissent)) = answers.iter().find(|answer| !answer.1) else {
            let names: Vec<_> = answers.iter().map(|answer| self.name(answer.0)).collect();
            let text = match names.is_empty() {
                true => format!(
                    "Nobody could answer, so F{number} stands as {}'s alone.",
                    self.name(owner)
                ),
                false => format!(
                    "No disagreement is left: F{number} is accepted by {}.",
                    text::listed(&names)
                ),
            };
            script.say("outcome", "Resolved", &text)?;
            return Ok(Clash { finding: topic.finding, stances, decision: None });
        };

        let objection = format!("{} answers", self.name(*dissenter));
        let mut thread = self.debating_thread(owner);
        thread.exhibit("Your finding", &summary);
        thread.exhibit(&objection, dissent);
        let label = format!("replying to {}", self.name(*dissenter));
        let target = Some(self.setup.seats[*dissenter].id.clone());
        let place = Place { target, ..script.seat_place(owner, PHASE, Some(&label)) };
        let reply = script.errand(Errand::new(
            place,
            &thread,
            words("reply", context! {}),
            Form::Sentences(2),
        ))?;

        let mut thread = self.thread(None, String::new());
        thread.exhibit(&title, &summary);
        thread.exhibit(&objection, dissent);
        thread.exhibit(
            &format!("{} replies", self.name(owner)),
            &reply.map(Words::from).unwrap_or_default(),
        );
        let place = Place { hidden: true, ..script.place(PHASE, None) };
        // A disagreement is kept unless the only dissenter was answered, and the moderator finds that it was none.
        let real = answers.iter().filter(|answer| !answer.1).count() > 1
            || script.pick(
                place,
                &thread,
                words("ending", context! {}),
                &ENDINGS.map(String::from),
            )? != Some(1);
        let (task, label) = if real {
            ("decision", "A real trade-off")
        } else {
            ("resolution", "A resolved misunderstanding")
        };
        let place = script.place("outcome", Some(label));
        let said = script.errand(Errand::new(
            place,
            &thread,
            words(task, context! {}),
            Form::Sentences(1),
        ))?;
        let decision = real.then(|| {
            said.map_or("The author has to decide whether to act on it.".into(), |said| said.text)
        });
        Ok(Clash { finding: topic.finding, stances, decision })
    }
}
