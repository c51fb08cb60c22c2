//! Phase 1: a voice turns its lens into questions, searches with several phrasings of each, and
//! writes its own notes. One on a small model would then write about nothing else, and so does none.

use conclave_record::{Detail, Phase, Place, Query};
use conclave_text as text;
use minijinja::context;

use super::{PROMPTS, ROOM, Review};
use crate::{
    prompt::{Form, Scope, Words},
    script::{Consult, Script, each},
};

const PHASE: Phase = Phase::Research;
const QUESTIONS: usize = 2;
const PHRASINGS: std::ops::RangeInclusive<usize> = 3..=5;

impl Review<'_> {
    pub(super) async fn research(&mut self, script: &mut Script<'_>) {
        self.notes = each(script, self.voices(), ROOM, async |script, voice| {
            match self.is_large(voice) && self.panel.earlier.is_none() {
                true => self.take_notes(script, voice).await,
                false => Words::default(),
            }
        })
        .await;
    }

    async fn take_notes(&self, script: &mut Script<'_>, voice: usize) -> Words {
        let notes = each(script, 0..QUESTIONS, 10, async |script, turn| {
            self.inquire(script, voice, turn).await
        })
        .await;
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        Words {
            text: notes.iter().map(|note| &*note.text).collect::<Vec<_>>().join("\n"),
            keys: notes.into_iter().flat_map(|note| note.keys).collect(),
        }
    }

    async fn inquire(&self, script: &mut Script<'_>, voice: usize, turn: usize) -> Option<Words> {
        let (own, habit) = (&self.panel.cast.voices[voice], self.habit(voice, turn));
        // With its aim in view, a small model asks the same question every time.
        let mut thread = if turn == 0 {
            self.voice_thread(voice, self.whole())
        } else {
            self.profile_thread(voice, self.whole())
        };
        let wording = PROMPTS.wording("question", context! { habit => habit.clone() });
        let form = Form::Pattern(r" [A-Z][^\n?#*]{10,200}\?".into(), 70);
        let asked = script.work(voice, PHASE, &thread, wording, form).await?;
        let question = text::one_line(asked.reply());
        thread.remember(&asked);
        let form = Form::Pattern(r#"[^\n"]{3,70}"(, "[^\n"]{3,70}"){2}"#.into(), 80);
        let phrased = script.work(voice, PHASE, &thread, PROMPTS.plain("phrasings"), form).await;

        let mut queries = vec![question.clone()];
        let phrasings = phrased.iter().flat_map(|phrased| phrased.reply().split('"').step_by(2));
        let mut add = |query: &str, most: usize| {
            let query = text::one_line(query);
            if !query.is_empty() && !queries.contains(&query) && queries.len() < most {
                queries.push(query);
            }
        };
        phrasings
            .chain(own.queries.get(turn).map(String::as_str))
            .for_each(|query| add(query, *PHRASINGS.end()));
        // Where the model's phrasings were all one, the profile supplies others.
        [&habit, &text::leading(&own.lens, 20), &own.role]
            .iter()
            .for_each(|query| add(query, *PHRASINGS.start()));

        let mut shown: Vec<_> =
            queries.iter().map(|query| Query { query: query.clone(), found: Vec::new() }).collect();
        let scopes =
            [(Scope::Work, "Found in the work"), (Scope::Sources, "Found in the author's sources")];
        for (scope, title) in &scopes[..1 + usize::from(!self.panel.sources.is_empty())] {
            let search =
                Consult::Search { scope: *scope, queries: queries.clone(), except: Vec::new() };
            let (hits, each) = script.consult(search).await;
            shown.iter_mut().zip(each).for_each(|(query, found)| query.found.extend(found));
            thread.exhibit(title, &Words::found(&hits));
        }
        let place = script.seat_place(voice, Phase::Search, Some("searching"));
        script.report(place, Detail::Search { queries: shown }).await;

        let place = script.seat_place(voice, PHASE, Some("notes"));
        let place = Place { quote: Some(question.clone()), ..place };
        let wording = PROMPTS.wording("notes", context! { question });
        let notes = script.task(place, &thread, wording, Form::Sentences(2)).await;
        notes.map(Words::from)
    }
}
