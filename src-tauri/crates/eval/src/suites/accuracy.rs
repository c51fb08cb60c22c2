//! One answer, a vote and a debate, on questions with known answers. The debate is held as Conclave
//! holds its own: blind openings, and then one opposed claim for each seat to answer.

use conclave_debate::{Message, Role, Speech};

use crate::{Figure, Lab, Outcome, Question, Result, Row, Suite, Trial, measures, plain};

const QUICK: usize = 1;
const SEATS: usize = 3;
const REPLY_TOKENS: u32 = 300;
/// A vote ends here even if its replies are too short to use up its tokens.
const MOST_VOTES: usize = 4 * SEATS;
const SOLVING: &str = "You solve problems carefully.";
const FORM: &str = "Reason briefly, step by step, and end with \"The answer is\" and your answer.";

struct Reply {
    text: String,
    answer: Option<String>,
    tokens: u32,
}

/// All that was said on one question.
struct Attempt<'a> {
    seed: u32,
    case: &'a Question,
    /// Independent. The first few are also the debate's openings.
    votes: Vec<Reply>,
    /// One for each seat, or none if the openings agreed.
    revisions: Vec<Reply>,
    alone: Vec<Reply>,
}

fn tokens(replies: &[Reply]) -> u32 {
    replies.iter().map(|reply| reply.tokens).sum()
}

impl Attempt<'_> {
    fn ask(&self, call: &str, most: u32) -> Speech {
        plain::speech(SOLVING, format!("{}\n\n{FORM}", self.case.question), most, self.seed, call)
    }

    fn vote(&self, number: usize) -> Speech {
        self.ask(&format!("vote {number}"), REPLY_TOKENS)
    }

    fn revision(&self, seat: usize) -> Option<Speech> {
        let own = &self.votes[seat];
        let mut others = (1..SEATS).map(|step| &self.votes[(seat + step) % SEATS]);
        let other = others.find(|other| other.answer != own.answer)?;
        let asked = format!(
            "Another solver disagrees:\n\n{}\n\nCheck both solutions, and solve it again. {FORM}",
            other.text
        );
        let mut speech = self.ask(&format!("revision {seat}"), REPLY_TOKENS);
        speech.messages.push(Message { role: Role::Assistant, text: own.text.clone() });
        speech.messages.push(Message { role: Role::User, text: asked });
        Some(speech)
    }

    /// What the debate wrote, which the vote and the one answer are then given.
    fn budget(&self) -> u32 {
        tokens(&self.votes[..SEATS]) + tokens(&self.revisions)
    }

    fn debated(&self) -> &[Reply] {
        if self.revisions.is_empty() { &self.votes[..SEATS] } else { &self.revisions }
    }

    fn is_right(&self, replies: &[Reply]) -> bool {
        let answers: Vec<_> = replies.iter().map(|reply| reply.answer.clone()).collect();
        measures::majority(&answers) == Some(&measures::normal(&self.case.answer).0)
    }
}

/// Makes the calls that `ask` gives for each attempt, and adds their replies to its list `to`.
/// Returns whether there was any.
fn call<'a>(
    lab: &mut dyn Lab,
    attempts: &mut [Attempt<'a>],
    ask: impl Fn(&Attempt) -> Vec<Speech>,
    to: impl for<'b> Fn(&'b mut Attempt<'a>) -> &'b mut Vec<Reply>,
) -> Result<bool> {
    let asked =
        (0..attempts.len()).flat_map(|at| ask(&attempts[at]).into_iter().map(move |is| (at, is)));
    let (owners, speeches): (Vec<_>, Vec<_>) = asked.unzip();
    for (at, turn) in owners.into_iter().zip(plain::speak(lab, &speeches)?) {
        let answer = measures::answer_in(&turn.text, measures::normal(&attempts[at].case.answer).1);
        to(&mut attempts[at]).push(Reply { text: turn.text, answer, tokens: turn.output_tokens });
    }
    Ok(!speeches.is_empty())
}

pub fn run(lab: &mut dyn Lab, trial: &Trial) -> Result<Outcome> {
    let attempt =
        |(seed, case)| Attempt { seed, case, votes: vec![], revisions: vec![], alone: vec![] };
    let attempts: &mut Vec<_> =
        &mut trial.pick(&trial.questions, QUICK).into_iter().map(attempt).collect();
    call(lab, attempts, |is| (0..SEATS).map(|seat| is.vote(seat)).collect(), |is| &mut is.votes)?;
    let revisions = |is: &Attempt| (0..SEATS).filter_map(|seat| is.revision(seat)).collect();
    call(lab, attempts, revisions, |is| &mut is.revisions)?;
    // As many more votes as would use up the tokens, at the mean length so far.
    let more = |is: &Attempt| {
        let (cast, used) = (is.votes.len(), tokens(&is.votes).max(1));
        let wanted = (f64::from(is.budget()) / f64::from(used) * cast as f64).round() as usize;
        (cast..wanted.min(MOST_VOTES)).map(|number| is.vote(number)).collect()
    };
    while call(lab, attempts, more, |is| &mut is.votes)? {}
    let alone = |is: &Attempt| vec![Speech { temperature: 0.0, ..is.ask("alone", is.budget()) }];
    call(lab, attempts, alone, |is| &mut is.alone)?;

    let debate = Figure::share(attempts.iter().map(|is| is.is_right(is.debated())));
    let vote = Figure::share(attempts.iter().map(|is| is.is_right(&is.votes)));
    let alone = Figure::share(attempts.iter().map(|is| is.is_right(&is.alone)));
    let rows = vec![
        Row::new(Suite::Accuracy, "right by debate, against a vote", [debate, vote]),
        Row::new(Suite::Accuracy, "right by debate, against one answer", [debate, alone]),
    ];
    let transcript = |is: &Attempt| {
        let parts = [("Vote", &is.votes), ("Revision", &is.revisions), ("Alone", &is.alone)];
        let mut lines = Vec::new();
        for (name, replies) in parts {
            for (reply, number) in replies.iter().zip(1..) {
                lines.push((format!("{name} {number}"), reply.text.clone()));
            }
        }
        (format!("{} ({})", is.case.question, is.case.answer), plain::transcript(&lines))
    };
    let tokens = [
        attempts.iter().map(Attempt::budget).sum(),
        attempts.iter().map(|is| tokens(&is.votes)).sum(),
    ];
    Ok(Outcome { rows, tokens, transcripts: attempts.iter().map(transcript).collect() })
}
