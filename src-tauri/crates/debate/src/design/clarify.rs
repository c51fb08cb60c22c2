//! Each agent in turn asks the user what the problem leaves open.

use minijinja::context;

use super::Debate;
use crate::{
    Clarification, Place, Word,
    errand::{Errand, Form, Words},
    script::{Flow, Script},
    text,
};

/// A question this like an earlier one has been asked.
const ASKED: f32 = 0.8;

impl Debate<'_> {
    pub(super) fn clarify(&mut self, script: &mut Script) -> Flow<()> {
        for given in &self.setup.clarifications {
            record_answer(script, None, given)?;
        }
        let given = self.answers.iter().filter(|given| !given.question.is_empty());
        let mut asked: Vec<_> = given.map(|given| given.question.clone()).collect();
        let mut left = self.design.most_questions.unwrap_or(u32::MAX) as usize;
        for agent in self.agents() {
            // Each later agent keeps its share of the cap.
            let mut share = left.div_ceil(self.judge_seat() - agent);
            for _ in 0..self.design.batches {
                let most = share.min(self.design.batch_questions as usize);
                let answered = self.answers.len();
                for question in self.questions(script, agent, most, &asked)? {
                    (left, share) = (left - 1, share - 1);
                    let place = script.seat_place(agent, "question", Some("asking"));
                    script.remark(place, &question)?;
                    match script.ask(question.clone(), true)? {
                        Word::Say { text } => {
                            let given =
                                Clarification { question: question.clone(), answer: text.clone() };
                            record_answer(script, Some(agent), &given)?;
                            self.answers.push(given);
                        }
                        Word::Close => return Ok(()),
                        _ => {}
                    }
                    asked.push(question);
                }
                // With nothing answered, another batch would have nothing new to go on.
                if self.answers.len() == answered {
                    break;
                }
            }
        }
        Ok(())
    }

    /// One batch, without the questions that have been asked.
    fn questions(
        &mut self,
        script: &mut Script,
        agent: usize,
        most: usize,
        asked: &[String],
    ) -> Flow<Vec<String>> {
        if most == 0 {
            return Ok(Vec::new());
        }
        let pattern = format!(r" None|( [A-Z][^\n?.#*:]{{10,180}}\?){{1,{most}}}");
        let wording = self.task(agent, "questions", context! { most });
        let mut thread = self.thread();
        thread.exhibit(
            "Questions already asked",
            &Words { text: asked.join("\n"), keys: Vec::new() },
        );
        let place = script.work_place(agent, "clarification");
        let form = Form::Pattern(pattern, 60 * most as u32);
        let Some(batch) = script.errand(Errand::new(place, &thread, wording, form))? else {
            return Ok(Vec::new());
        };
        let questions = batch.reply().split_inclusive('?').filter(|part| part.ends_with('?'));
        let questions: Vec<_> = questions.take(most).map(text::one_line).collect();
        self.common.push(batch.key);
        let ranked = script.rank(questions.clone(), [asked, &questions].concat())?;
        let is_new = |at: usize| {
            ranked[at]
                .iter()
                .all(|&(other, likeness)| other >= asked.len() + at || likeness < ASKED)
        };
        Ok((0..questions.len()).filter(|&at| is_new(at)).map(|at| questions[at].clone()).collect())
    }
}

fn record_answer(script: &mut Script, asker: Option<usize>, given: &Clarification) -> Flow<()> {
    let place = Place {
        target: asker.map(|agent| script.setup.seats[agent].id.clone()),
        quote: Some(given.question.clone()).filter(|given| asker.is_none() && !given.is_empty()),
        ..script.user_place("answer", None)
    };
    script.remark(place, &given.answer)
}
