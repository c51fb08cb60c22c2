//! Chooses the passages that voices on small models write about. Asked what troubles it in a text,
//! such a model names a harmless sentence half of the time. It does far better at rating one sentence.

use conclave_record::Phase;
use conclave_text as text;
use minijinja::context;

use super::{PROMPTS, Review, work::Piece};
use crate::{
    prompt::Form,
    script::{Script, each},
};

const BAD: &str = "bad";
/// A small model leans to "bad" for most sentences. In the tuning cases, it was surer than this of
/// every planted defect, and of a quarter of the sound sentences.
const SUSPECT: f32 = 0.75;

impl Review<'_> {
    /// For each voice, the spans of a section that it is to review, at most `most` and the worst
    /// first. None for a voice that picks its own.
    pub(super) async fn deal(
        &self,
        script: &mut Script<'_>,
        section: usize,
        spans: &[Piece],
        most: usize,
    ) -> Vec<Option<Vec<Piece>>> {
        let mut hands = vec![None; self.voices().len()];
        let small: Vec<_> =
            self.voices().filter(|&voice| !self.setup.seats[voice].capable).collect();
        if small.is_empty() {
            return hands;
        }
        let texts: Vec<_> =
            spans.iter().map(|span| text::one_line(self.panel.work.text(span))).collect();
        let Some(mut suspects) = self.screen(script, section, &texts).await else { return hands };
        suspects.truncate(small.len() * most);

        // From the public roster alone, so that no voice's profile bears on what another is shown.
        let role = |&voice: &usize| {
            format!("{}: {}", self.name(voice), self.panel.cast.voices[voice].role)
        };
        let quotes = suspects.iter().map(|&at| texts[at].clone()).collect();
        let nearest = script.rank(quotes, small.iter().map(role).collect()).await;
        let mut dealt = vec![Vec::new(); small.len()];
        for (&at, nearest) in suspects.iter().zip(nearest) {
            if let Some(&(hand, _)) = nearest.iter().find(|near| dealt[near.0].len() < most) {
                dealt[hand].push(spans[at].clone());
            }
        }
        // Every voice reads every section. One that was dealt nothing gives a second opinion.
        for (hand, &at) in dealt.iter_mut().filter(|is| is.is_empty()).zip(suspects.iter().cycle())
        {
            hand.push(spans[at].clone());
        }
        small.into_iter().zip(dealt).for_each(|(voice, hand)| hands[voice] = Some(hand));
        hands
    }

    /// The sentences that the moderator is sure are bad practice, the worst first, or else the one
    /// that it likes least. None if it failed on any.
    async fn screen(
        &self,
        script: &mut Script<'_>,
        section: usize,
        texts: &[String],
    ) -> Option<Vec<usize>> {
        let thread = self.thread(Some(section), String::new());
        let ratings = each(script, texts, 1, async |script, quote| {
            let wording = PROMPTS.wording("screen", context! { quote });
            let form = Form::Choice(vec![BAD.into(), "good".into()]);
            script.work(None, Phase::Screen, &thread, wording, form).await
        })
        .await;
        let ratings: Option<Vec<_>> =
            ratings.into_iter().map(|said| Some(said?.chance_of(BAD))).collect();
        ratings.map(|ratings| {
            let mut worst: Vec<_> = (0..ratings.len()).collect();
            worst.sort_by(|&a, &b| ratings[b].total_cmp(&ratings[a]));
            worst.truncate(ratings.iter().filter(|&&rating| rating >= SUSPECT).count().max(1));
            worst
        })
    }
}
