//! The checks that a voice's own finding has to pass before it reaches the table.

use conclave_record::{Hit, Phase};
use minijinja::context;

use super::{Made, PROMPTS, Piece, Review};
use crate::{
    prompt::{Scope, Thread, Words},
    script::{Consult, Script},
};

const PHASE: Phase = Phase::Review;
const READINGS: [&str; 3] = ["fair", "misread", "absence"];
/// Among more sentences than this, only those that a search finds are compared.
const MOST_COMPARED: usize = 100;
/// How many of the nearest sentences a large model is shown.
const NEAREST: usize = 3;
/// A small model says no whenever it is asked if a passage covers a subject. So for it, a sentence
/// does if it is this alike.
const SPEAKS_OF_IT: f32 = 0.38;

impl Review<'_> {
    pub(super) async fn search(
        &self,
        script: &mut Script<'_>,
        scope: Scope,
        query: &str,
        except: &[Piece],
    ) -> Vec<Hit> {
        let named =
            |piece: &Piece| (self.panel.work.files[piece.file].name.clone(), piece.range.clone());
        let except = except.iter().map(named).collect();
        script.consult(Consult::Search { scope, queries: vec![query.into()], except }).await.0
    }

    /// Whether a search of the work found a piece of it.
    pub(super) fn is_in(&self, piece: &Piece, hit: &Hit) -> bool {
        self.panel.work.files[piece.file].name == hit.title
            && piece.overlaps(&Piece { file: piece.file, range: hit.range.clone() })
    }

    /// For a reader with no persona, who is shown a finding's words and what they are about.
    pub(super) fn second_reader(&self, made: &Made, passage: String) -> Thread {
        let mut thread = Thread::new(PROMPTS.plain("second_reader").asked, String::new());
        thread.exhibit("A passage of the work", &Words::plain(passage));
        thread.sees.clone_from(&made.keys);
        thread
    }

    /// The passage has to say what the objection takes it to say.
    pub(super) async fn vet_objection(&self, script: &mut Script<'_>, made: Made) -> Made {
        let (work, problem) = (&self.panel.work, made.finding.problem.clone());
        let Some(piece) = made.piece.clone() else { return made };
        let thread = self.second_reader(&made, work.line(&work.paragraph(&piece)));
        let values = context! { quote => work.line(&piece), problem => problem.clone() };
        let (wording, place) =
            (PROMPTS.wording("reading", values), script.work_place(made.voices[0], PHASE));
        let reading = script.pick(place, &thread, wording, &READINGS.map(String::from)).await;
        match reading.map(|at| READINGS[at]) {
            Some("misread") => made
                .setting_aside(Some("The passage does not say what this takes it to say.".into())),
            Some("absence") => {
                let others = self.sentences.iter().filter(|other| **other != piece);
                self.vet_absence(script, made, &problem, &Vec::from_iter(others.cloned())).await
            }
            _ => made,
        }
    }

    /// What is called missing must not be `among` the work's sentences.
    pub(super) async fn vet_absence(
        &self,
        script: &mut Script<'_>,
        mut made: Made,
        lack: &str,
        among: &[Piece],
    ) -> Made {
        let (work, voice) = (&self.panel.work, made.voices[0]);
        let mut among: Vec<_> = among.iter().collect();
        if among.len() > MOST_COMPARED {
            let hits = self.search(script, Scope::Work, lack, &[]).await;
            among.retain(|piece| hits.iter().any(|hit| self.is_in(piece, hit)));
        }
        let lines: Vec<_> = among.iter().map(|piece| work.line(piece)).collect();
        let ranked = script.rank(vec![lack.into()], lines.clone()).await.remove(0);
        let Some(&(nearest, likeness)) = ranked.first() else { return made };
        let is_there = if self.is_large(voice) {
            let shown: Vec<_> = ranked.iter().take(NEAREST).map(|near| &*lines[near.0]).collect();
            let thread = self.second_reader(&made, shown.join(" […] "));
            let wording =
                PROMPTS.wording("covered", context! { lack => made.finding.problem.clone() });
            let place = script.work_place(voice, PHASE);
            script.affirms(place, &thread, wording).await
        } else {
            likeness >= SPEAKS_OF_IT
        };
        let span = work.span(among[nearest]);
        made.finding.elsewhere = is_there.then(|| span.cited());
        made.setting_aside(
            is_there.then(|| format!("The work comes close to it: {}", span.quoted())),
        )
    }
}
