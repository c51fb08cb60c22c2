//! Each agent in turn asks the user what the problem leaves open.

use conclave_record::{Clarification, Phase, Place, Word};
use conclave_text as text;
use minijinja::context;

use super::Debate;
use crate::{
    prompt::{Form, Words},
    script::Script,
};

/// A question this like an earlier one has been asked.
const ASKED: f32 = 0.8;

impl Debate<'_> {
    pub(super) async fn clarify(&mut self, script: &mut Script<'_>) {
        for given in &self.setup.clarifications {
            record_answer(script, None, given).await;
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
                for question in self.questions(script, agent, most, &asked).await {
                    (left, share) = (left - 1, share - 1);
                    let place = script.seat_place(agent, Phase::Question, Some("asking"));
                    script.remark(place, &question).await;
                    match script.ask(&question, true).await {
                        Word::Say { text } => {
                            let given = Clarification { question: question.clone(), answer: text };
                            record_answer(script, Some(agent), &given).await;
                            self.answers.push(given);
                        }
                        Word::Close => return,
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
    }

    /// One batch, without the questions that have been asked.
    async fn questions(
        &mut self,
        script: &mut Script<'_>,
        agent: usize,
        most: usize,
        asked: &[String],
    ) -> Vec<String> {
        if most == 0 {
            return Vec::new();
        }
        let pattern = format!(r" None|( [A-Z][^\n?.#*:]{{10,180}}\?){{1,{most}}}");
        let wording = self.wording(agent, "questions", context! { most });
        let mut thread = self.thread();
        thread.exhibit("Questions already asked", &Words::plain(asked.join("\n")));
        let form = Form::Pattern(pattern, 60 * most as u32);
        let Some(batch) = script.work(agent, Phase::Clarification, &thread, wording, form).await
        else {
            return Vec::new();
        };
        let questions = batch.reply().split_inclusive('?').filter(|part| part.ends_with('?'));
        let questions: Vec<_> = questions.take(most).map(text::one_line).collect();
        self.common.push(batch.key);
        let ranked = script.rank(questions.clone(), [asked, &questions].concat()).await;
        let is_new = |at: usize| {
            ranked[at]
                .iter()
                .all(|&(other, likeness)| other >= asked.len() + at || likeness < ASKED)
        };
        (0..questions.len()).filter(|&at| is_new(at)).map(|at| questions[at].clone()).collect()
    }
}

async fn record_answer(script: &mut Script<'_>, asker: Option<usize>, given: &Clarification) {
    let place = Place {
        target: asker.map(|agent| script.setup.seats[agent].id.clone()),
        quote: Some(given.question.clone()).filter(|given| asker.is_none() && !given.is_empty()),
        ..script.user_place(Phase::Answer, None)
    };
    script.remark(place, &given.answer).await
}
