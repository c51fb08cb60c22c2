//! Phase 1: a voice turns its lens into questions, searches with several phrasings of each, and
//! writes its own notes.

use minijinja::context;

use super::{Review, privately, words};
use crate::{
    Consult, Detail, Hit, Query, Scope,
    errand::{Errand, Form, Words},
    script::{Flow, Script},
    text,
};

const PHASE: &str = "research";
const QUESTIONS: usize = 2;
const PHRASINGS: std::ops::RangeInclusive<usize> = 3..=5;

impl Review<'_> {
    pub(super) fn research(&self, script: &mut Script, voice: usize) -> Flow<Words> {
        let notes =
            script.each(0..QUESTIONS, 10, |script, turn| self.inquire(script, voice, turn))?;
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        Ok(Words {
            text: notes.iter().map(|note| &*note.text).collect::<Vec<_>>().join("\n"),
            keys: notes.into_iter().flat_map(|note| note.keys).collect(),
        })
    }

    fn inquire(&self, script: &mut Script, voice: usize, turn: usize) -> Flow<Option<Words>> {
        let (own, habit) = (&self.panel.cast.voices[voice], self.habit(voice, turn));
        // With its aim in view, a small model asks the same question every time.
        let mut thread = if turn == 0 {
            self.voice_thread(voice, self.whole())
        } else {
            self.profile_thread(voice, self.whole())
        };
        let wording = words("question", context! { habit => habit.clone() });
        let form = Form::Pattern(r" [A-Z][^\n?#*]{10,200}\?".into(), 70);
        let Some(asked) = privately(script, (voice, PHASE), &thread, wording, form)? else {
            return Ok(None);
        };
        let question = text::one_line(asked.reply());
        thread.remember(&asked);
        let form = Form::Pattern(r#"[^\n"]{3,70}"(, "[^\n"]{3,70}"){2}"#.into(), 80);
        let phrased =
            privately(script, (voice, PHASE), &thread, words("phrasings", context! {}), form)?;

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
            let (hits, each) = script.consult(Consult::Search {
                scope: *scope,
                queries: queries.clone(),
                except: Vec::new(),
            })?;
            shown.iter_mut().zip(each).for_each(|(query, found)| query.found.extend(found.clone()));
            thread.exhibit(title, &Hit::exhibits(hits));
        }
        let place = script.seat_place(voice, "search", Some("searching"));
        script.report(place, Detail::Search { queries: shown })?;

        let place = script.seat_place(voice, PHASE, Some("notes"));
        let place = crate::Place { quote: Some(question.clone()), ..place };
        let wording = words("notes", context! { question });
        let notes = script.errand(Errand::new(place, &thread, wording, Form::Sentences(2)))?;
        Ok(notes.map(Words::from))
    }
}
