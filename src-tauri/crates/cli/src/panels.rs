//! The commands that start a design debate or a review, and those that manage casts.

use conclave_app::{
    Code, DebateRequest, Failure, Planned, Preview, Result, ReviewRequest, RunOptions,
    duration_in_words,
};

use crate::{
    Context,
    args::{CastsCommand, Common, Debate, Review},
    config, debate, print,
};

fn options(run: Common, questions: bool) -> RunOptions {
    RunOptions {
        model: run.models.model,
        seat_models: Some(run.models.seat_model.into_iter().collect()),
        seed: run.seed,
        turn_tokens: run.turn_tokens,
        context: run.models.context,
        questions: Some(questions),
        out: run.out,
    }
}

pub fn debate(context: &Context, args: Debate) -> Result<()> {
    let Context { app, keyboard, watch, .. } = context;
    let request = DebateRequest {
        workspace: Some(args.workspace),
        problem: None,
        sources: Some(args.sources),
        config: args.config,
        depth: args.depth,
        rounds: args.rounds,
        answers: args.answers,
        run: options(args.run, !args.no_questions),
    };
    let mut planned = match (app.planner().plan_debate(&request, *watch), &request.config) {
        (Err(failure), Some(named)) if failure.code == Code::BadConfig => {
            if !keyboard.agrees(&format!("{failure}\nCreate a config there, step by step?"))? {
                let message =
                    format!("{failure}\nTo create one step by step: conclave config {named}");
                return Err(Failure { message, ..failure });
            }
            config::make(context, Some(named.as_ref()))?;
            app.planner().plan_debate(&request, *watch)?
        }
        (planned, _) => planned?,
    };
    if let (None, Some(preselected)) = (&request.depth, planned.preview.depth) {
        let depths = planned.preview.depths.clone();
        for depth in &depths {
            let (name, time) = (depth.name.to_string(), duration_in_words(depth.seconds));
            print::note(&format!("  {name:9} {}: {time}", depth.line));
        }
        let chosen = loop {
            let asks = !args.no_questions && !args.dry_run;
            let typed =
                if asks { keyboard.ask(&format!("Which depth? [{preselected}]"))? } else { None };
            let typed = typed.unwrap_or_default().to_lowercase();
            if typed.is_empty() || depths.iter().any(|depth| depth.name.to_string() == typed) {
                break typed;
            }
        };
        if !chosen.is_empty() {
            let request = DebateRequest { depth: Some(chosen), ..request };
            planned = app.planner().plan_debate(&request, *watch)?;
        }
    }
    start(context, planned, args.dry_run, !args.no_questions)
}

pub fn review(context: &Context, args: Review) -> Result<()> {
    let Context { app, keyboard, watch, .. } = context;
    let request = ReviewRequest {
        work: args.work,
        sources: Some(args.sources),
        cast: args.cast,
        voices: Some(args.voices),
        after: args.after,
        dismiss: Some(args.dismiss),
        ask: args.ask,
        add_adversary: Some(args.add_adversary),
        run: options(args.run, !args.no_questions),
    };
    let planned = match app.planner().plan_review(&request, *watch) {
        Err(failure) if failure.code == Code::NoAdversary => {
            if !keyboard.agrees(&format!("{failure}. Add one?"))? {
                let message = format!("{failure}: pass --add-adversary");
                return Err(Failure { message, ..failure });
            }
            app.planner()
                .plan_review(&ReviewRequest { add_adversary: Some(true), ..request }, *watch)?
        }
        planned => planned?,
    };
    start(context, planned, args.dry_run, !args.no_questions)
}

fn start(context: &Context, planned: Planned, dry_run: bool, asks: bool) -> Result<()> {
    let Preview { title, seats, depth, config, files, skipped, unread, notices, .. } =
        &planned.preview;
    let mut lines: Vec<_> = config.iter().map(|path| format!("Config: {path}")).collect();
    lines.extend(depth.iter().map(|depth| format!("Depth: {depth}")));
    lines.extend(crate::models::estimate(&planned.preview));
    if dry_run {
        lines.insert(0, title.clone());
        lines.extend(
            seats.iter().map(|seat| format!("Seat {}: {}, on {}", seat.id, seat.name, seat.model)),
        );
        lines.extend(files.iter().map(|file| format!("Reads {}, {} bytes", file.name, file.bytes)));
        lines.extend(skipped.iter().map(|file| format!("Skips {}: {}", file.name, file.why)));
        lines.extend(unread.iter().chain(notices).cloned());
        return context.print(&planned.preview, &lines.join("\n"));
    }
    print::note(&lines.join("\n"));
    let session = context.app.planner().create_planned(planned)?.summary;
    if let Some(folder) = context.app.sessions().live_folder(&session.id)? {
        print::note(&format!("Files: {}", folder.display()));
    }
    debate::drive(context, &session, asks)
}

pub fn casts(context: &Context, command: CastsCommand) -> Result<()> {
    let app = context.app;
    match command {
        CastsCommand::List => context.print_list(&app.casts().list(), "", |cast| {
            let voices: Vec<_> = cast.voices.iter().map(|voice| voice.name.as_str()).collect();
            vec![cast.id.clone(), cast.problem.clone().unwrap_or_else(|| voices.join(", "))]
        }),
        CastsCommand::Copy { cast } => {
            let copy = app.casts().import(&cast)?;
            context.print(&copy, &app.casts().path(&copy.id)?.to_string_lossy())
        }
        CastsCommand::Remove { cast, yes } => {
            let folder = app.casts().path(&cast)?;
            context.keyboard.confirm(&format!("Delete {}?", folder.display()), yes)?;
            app.casts().remove(&cast)
        }
    }
}
