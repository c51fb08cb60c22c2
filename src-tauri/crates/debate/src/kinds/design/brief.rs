//! Reads the problem and its files: what is required, which facts bind, and which figures are asked for.

use conclave_record::{Detail, Fact, Hit, Phase};
use conclave_text as text;
use minijinja::context;

use super::{
    Debate,
    requirements::listed,
    statements::{self, Statement, gives_figures},
};
use crate::{
    prompt::{Form, Prompts, Scope, Spoken, prompts},
    script::{Consult, Script, each},
};

static PROMPTS: Prompts = prompts!("brief.jinja");

/// A model reads at most this many statements for each question.
const MOST_READ: usize = 30;
/// The same for whether it is a requirement, since none may be missed.
const MOST_SORTED: usize = 80;
const MOST_FACTS: usize = 20;
const MOST_LIMITS: usize = 5;
const MOST_FIGURES: usize = 3;
/// How sure a model has to be that a statement asks for a figure, or is a requirement.
const SURE: f32 = 0.55;

impl Debate<'_> {
    pub(super) async fn read_brief(&mut self, script: &mut Script<'_>) {
        let mut all = statements::of_problem(&self.setup.question);
        let requests = self.find_requests(script, &all).await;
        self.point_at_demands(script, &mut all, &requests).await;
        all.retain(|it| it.is_demand || !requests.contains(&it.text) || gives_figures(&it.text));
        self.list_requirements(script, &all).await;

        all.extend(self.design.read.iter().flat_map(statements::of_file));
        all.extend(self.unread_statements(script).await);
        self.draw_facts(script, &all).await;
        self.quoted = all;
        if self.setup.asks {
            self.take_correction(script).await;
        }
        let roles = self.agents().map(|agent| self.setup.seats[agent].persona.card.clone());
        let ranked = script.rank(roles.collect(), self.requirement_texts()).await;
        self.focus = ranked.iter().map(|row| row.iter().map(|near| near.0).collect()).collect();
    }

    fn requirement_texts(&self) -> Vec<String> {
        self.requirements.iter().map(|item| item.text.clone()).collect()
    }

    /// One question about each statement by itself, after the examples of that task.
    pub(super) async fn read_each(
        &self,
        script: &mut Script<'_>,
        task: &str,
        form: Form,
        statements: impl IntoIterator<Item = &String>,
    ) -> Vec<Option<Spoken>> {
        let thread = PROMPTS.taught(task);
        each(script, statements, 1, async |script, it| {
            let wording = PROMPTS.wording(task, context! { statement => listed(it) });
            script.work(self.judge_seat(), Phase::Facts, &thread, wording, form.clone()).await
        })
        .await
    }

    /// Names the figures that the problem asks for, and returns the statements that ask.
    async fn find_requests(&mut self, script: &mut Script<'_>, all: &[Statement]) -> Vec<String> {
        // "Say what we should build, and what it costs" has the form of a demand.
        let may_ask = |it: &&Statement| {
            let is_firm = !text::mentions(&it.text, &["should"]) || gives_figures(&it.text);
            !(it.is_header || it.is_demand && is_firm)
        };
        let open: Vec<_> = all.iter().filter(may_ask).collect();
        let open = &open[open.len().saturating_sub(MOST_READ)..];
        let form = Form::Likeliest(r" None| the [^\n:=*#]{5,200}".into(), 60);
        let mut requests = Vec::new();
        let named = self.read_each(script, "asks", form, open.iter().map(|it| &it.text)).await;
        for (it, named) in open.iter().zip(named) {
            let asks = |named: &Spoken| {
                named.reply() != "None" && named.sureness >= SURE
                // Otherwise it was copied from an example.
                && !text::stems(named.reply()).is_disjoint(&text::stems(&it.text))
            };
            if let Some(named) = named.filter(asks) {
                let names = named.reply().replace(" and the number of ", "; the number of ");
                let names = names.split(';').map(|name| name.trim_matches([' ', '.']));
                self.wanted.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
                self.common.push(named.key);
                requests.push(it.text.clone());
            }
        }
        self.wanted.truncate(MOST_FIGURES);
        requests
    }

    /// Marks the requirements that no word or list marks. People state them together, so a statement's
    /// paragraph counts as much as the statement does.
    async fn point_at_demands(
        &self,
        script: &mut Script<'_>,
        all: &mut [Statement],
        requests: &[String],
    ) {
        // A request for a figure is none, but for one such as "The page should say how many are left".
        let is_open = |it: &Statement| {
            it.is_demand == requests.contains(&it.text) && !it.is_header && !it.text.ends_with('?')
        };
        let open: Vec<_> =
            (0..all.len()).filter(|&at| is_open(&all[at])).take(MOST_SORTED).collect();
        let form = Form::Choice(vec!["other".into(), "requirement".into()]);
        let read = open.iter().map(|&at| &all[at].text);
        let kinds = self.read_each(script, "demand", form, read).await;
        let mut chances: Vec<_> = all.iter().map(|it| f32::from(it.is_demand)).collect();
        for (&at, kind) in open.iter().zip(kinds) {
            chances[at] = kind.map_or(0.0, |kind| kind.chance_of("requirement"));
        }
        for &at in &open {
            let around = (0..all.len()).filter(|&it| all[it].block == all[at].block);
            let mean = around.clone().map(|it| chances[it]).sum::<f32>() / around.count() as f32;
            all[at].is_demand = (chances[at] + mean) / 2.0 >= SURE;
        }
        // A list is of one sort, so its items go with most of the others.
        let is_among_demands = |at: &usize| {
            let items = all.iter().filter(|it| it.list.is_some() && it.list == all[*at].list);
            2 * items.clone().filter(|it| it.is_demand).count() > items.count()
        };
        for at in Vec::from_iter(open.into_iter().filter(is_among_demands)) {
            all[at].is_demand = true;
        }
    }

    /// What the files that are not in the prompt say on the requirements and the figures.
    async fn unread_statements(&self, script: &mut Script<'_>) -> Vec<Statement> {
        if !self.has_tools() {
            return Vec::new();
        }
        let queries = [self.requirement_texts(), self.wanted.clone()].concat();
        let search = Consult::Search { scope: Scope::Sources, queries, except: self.in_prompt() };
        let sentences = |hit: &Hit| {
            let statement = |typed: &str| Statement {
                text: text::one_line(typed),
                typed: typed.trim().to_owned(),
                place: hit.cited(),
                ..Statement::default()
            };
            text::sentences(&hit.text).into_iter().map(statement).collect::<Vec<_>>()
        };
        script.consult(search).await.0.iter().flat_map(sentences).collect()
    }

    /// The facts are the limits, the statements with figures, and then the context's other sentences,
    /// each time those first that bear most on the problem.
    async fn draw_facts(&mut self, script: &mut Script<'_>, all: &[Statement]) {
        let heads_demands =
            |at: usize| all[at].is_header && all.get(at + 1).is_some_and(|row| row.is_demand);
        let open = (0..all.len()).filter(|&at| !all[at].is_demand && !heads_demands(at));
        let open: Vec<_> = open.map(|at| &all[at]).collect();
        let mut order: Vec<_> = (0..open.len()).collect();
        if open.len() > MOST_FACTS {
            let topics = [self.requirement_texts(), self.wanted.clone()].concat();
            let near = script.rank(open.iter().map(|it| listed(&it.text)).collect(), topics).await;
            order.sort_by(|&a, &b| near[b][0].1.total_cmp(&near[a][0].1));
        }
        let asked: Vec<_> =
            order.iter().copied().filter(|&at| !open[at].is_data).take(MOST_READ).collect();
        let read = asked.iter().map(|&at| &open[at].text);
        let form = Form::Choice(vec!["other".into(), "limit".into()]);
        let kinds = self.read_each(script, "limit", form, read).await;
        let chances =
            kinds.iter().map(|kind| kind.as_ref().map_or(0.0, |is| is.chance_of("limit")));
        let mut limits: Vec<_> = asked.into_iter().zip(chances).collect();
        limits.retain(|limit| limit.1 > 0.5);
        limits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let limits: Vec<_> = limits.into_iter().take(MOST_LIMITS).map(|limit| limit.0).collect();

        let is_context = |it: &Statement| !it.is_in_the_problem() && text::ends_sentence(&it.text);
        order.retain(|at| {
            (open[*at].has_figures() || is_context(open[*at])) && !limits.contains(at)
        });
        order.sort_by_key(|&at| !open[at].has_figures());
        let mut chosen: Vec<_> = limits.iter().copied().chain(order).take(MOST_FACTS).collect();
        chosen.sort_unstable();
        for (at, number) in chosen.into_iter().zip(1..) {
            let fact = Fact { number, text: listed(&open[at].text), place: open[at].place.clone() };
            self.limits.extend(limits.contains(&at).then(|| fact.clone()));
            self.facts.push(fact);
        }
        if !self.facts.is_empty() {
            self.report_facts(script, "Facts").await;
        }
    }

    pub(super) async fn report_facts(&self, script: &mut Script<'_>, label: &str) {
        let place = script.place(Phase::Facts, Some(label));
        script.report(place, Detail::Facts { items: self.facts.clone() }).await
    }
}
