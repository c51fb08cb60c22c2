//! How alike the table's texts are.

use conclave_record::{Method, Phase};

use super::{Said, Table};

/// How alike two turns' points are. Whichever was measured later has the figure.
pub fn likeness(said: &[Said], a: usize, b: usize) -> f32 {
    said[a.max(b)].likeness.get(a.min(b)).copied().unwrap_or(0.0)
}

impl Table<'_> {
    /// Puts each seat's ideas in the order in which they bear on the question, and on its stand.
    pub async fn rank_ideas(&mut self) {
        let ideas = self.chairs.iter().flat_map(|chair| chair.holds.clone()).collect();
        let subject =
            format!("{} {}", self.script.setup.situation(), self.script.user.words.join(" "));
        let columns = [vec![subject], self.case.options.clone()].concat();
        let mut rows = self.script.measure(ideas, columns).await.rows.into_iter();
        for chair in &mut self.chairs {
            let columns = [Some(0), chair.stand.map(|option| option + 1)];
            let bearing = |row: Vec<f32>| columns.iter().filter_map(|&at| row.get(at?)).sum();
            let mut ranked: Vec<(_, f32)> = chair
                .holds
                .drain(..)
                .map(|idea| (idea, rows.next().map_or(0.0, bearing)))
                .collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            chair.holds = ranked.into_iter().map(|(idea, _)| idea).collect();
        }
    }

    /// Measures every turn that has not been yet.
    pub async fn measure_turns(&mut self) -> Method {
        let new: Vec<_> =
            (0..self.said.len()).filter(|&turn| self.said[turn].likeness.is_empty()).collect();
        let said = new.iter().map(|&turn| &self.said[turn]);
        let rows = said.flat_map(|said| [said.point.clone(), said.text.clone()]).collect();
        let mut columns: Vec<_> = self.said.iter().map(|said| said.point.clone()).collect();
        columns.extend(self.script.users_texts());
        let measured = self.script.measure(rows, columns).await;
        let points = self.said.len();
        for (&turn, [point, text]) in new.iter().zip(measured.rows.as_chunks().0) {
            self.said[turn].likeness = point.iter().copied().take(points).collect();
            self.said[turn].grounding = text.iter().copied().skip(points).fold(0.0, f32::max);
        }
        if measured.method == Method::Overlap && self.script.first_time("overlap") {
            let text = "The sentence embedder is not installed, so points are compared by their words and not by their meaning.";
            self.script.say(Phase::Notice, "Measures", text).await;
        }
        measured.method
    }
}
