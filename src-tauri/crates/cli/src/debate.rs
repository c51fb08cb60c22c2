//! The commands that run a session.

use conclave_app::{
    BranchRequest, Changes, Code, Failure, Kind, Result, SeatRequest, SessionRequest,
    SessionSummary, Status, UserRole, Watch, Word,
};

use crate::{
    Context, answering,
    args::{Models, Onward, Run, Table},
    print,
};

const DIALOGUE_HELP: &str = "Type to speak, or press Enter to let them go on. Also: /call NAME, /redirect SUBJECT, /extend, /close.";

pub fn encounter(
    context: &Context,
    question: Option<String>,
    mut table: Table,
    asks: bool,
    run: Run,
) -> Result<()> {
    let Context { app, keyboard, .. } = context;
    let mut question = question.unwrap_or_default();
    if question.trim().is_empty() {
        question =
            keyboard.ask("What question from your own life do you bring?")?.unwrap_or_default();
    }
    if !question.trim().is_empty() && (keyboard.is_there() || table.with.is_empty()) {
        let mut intake = app.planner().intake(&question, table.about.as_deref())?;
        intake.care.as_deref().into_iter().for_each(print::care);
        if !intake.anchored {
            table.about =
                keyboard.ask("That is abstract. What in your own situation makes you ask it?")?;
            intake = app.planner().intake(&question, table.about.as_deref())?;
            intake.care.as_deref().into_iter().for_each(print::care);
        }
        let suggested = intake.suggested.iter();
        let suggested: Vec<_> =
            suggested.map(|persona| format!("  {}: {}", persona.id, persona.line)).collect();
        let suggestion = format!("These three will differ on it:\n{}", suggested.join("\n"));
        if table.with.is_empty() {
            let chosen = keyboard.ask(&format!(
                "{suggestion}\nPress Enter to take them, or name two or three with commas."
            ))?;
            table.with = match chosen.ok_or_else(|| {
                Failure::bad_input(format!("name two or three personas with --with. {suggestion}"))
            })? {
                none if none.is_empty() => {
                    intake.suggested.into_iter().map(|persona| persona.id).collect()
                }
                names => names.split(',').map(str::to_owned).collect(),
            };
        }
    }
    let request = request(Kind::Encounter, &question, &table, &run)?;
    start(context, &SessionRequest { questions: Some(asks && keyboard.is_there()), ..request })
}

pub fn motion(
    context: &Context,
    text: String,
    seats: [Option<String>; 3],
    sources: Vec<String>,
    run: Run,
) -> Result<()> {
    let with = seats.into_iter().flatten().collect();
    let table = Table { with, no_memory: true, ..Table::default() };
    let request = request(Kind::Motion, &text, &table, &run)?;
    start(context, &SessionRequest { sources: Some(sources), ..request })
}

pub fn talk(
    context: &Context,
    question: Option<String>,
    table: Table,
    [role, persona_mode, period]: [Option<String>; 3],
    run: Run,
) -> Result<()> {
    let question = question.unwrap_or_default();
    if question.trim().is_empty() && !context.keyboard.is_there() {
        return Err(Failure::bad_input(
            "the question is empty, and there is no terminal to ask it in",
        ));
    }
    let request = request(Kind::Dialogue, &question, &table, &run)?;
    start(context, &SessionRequest { role, persona_mode, period, ..request })
}

pub fn resume(context: &Context, id: &str, models: Models, onward: Onward) -> Result<()> {
    context.app.sessions().change(id, &changes(models, &onward), context.watch)?;
    go_on(context, id, &onward, true)
}

pub fn branch(
    context: &Context,
    id: &str,
    request: BranchRequest,
    models: Models,
    onward: Onward,
) -> Result<()> {
    let request = BranchRequest { changes: changes(models, &onward), ..request };
    let branch = context.app.sessions().branch(id, &request, context.watch)?;
    go_on(context, &branch.summary.id, &onward, true)
}

pub fn rerun(context: &Context, id: &str, models: Models, onward: Onward) -> Result<()> {
    let again = context.app.sessions().rerun(id, &changes(models, &onward), context.watch)?;
    go_on(context, &again.summary.id, &onward, true)
}

pub fn follow_up(
    context: &Context,
    id: &str,
    seat: &str,
    question: &str,
    onward: Onward,
) -> Result<()> {
    context.app.sessions().follow_up(id, seat, question)?;
    answer(context, id, &onward)
}

/// Runs a session that the user has reopened.
pub fn answer(context: &Context, id: &str, onward: &Onward) -> Result<()> {
    context.app.sessions().change(id, &changes(Models::default(), onward), context.watch)?;
    go_on(context, id, onward, false)
}

fn go_on(context: &Context, id: &str, onward: &Onward, asks: bool) -> Result<()> {
    if let Some(place) = &onward.out {
        let folder = context.app.sessions().keep_folder_in(id, place, context.watch)?;
        print::note(&format!("Files: {}", folder.display()));
    }
    drive(context, &context.app.sessions().summary_of(id)?, asks)
}

fn changes(Models { context, model, seat_model, .. }: Models, onward: &Onward) -> Changes {
    Changes {
        context,
        model,
        seat_models: Some(seat_model.into_iter().collect()),
        share_memory: Some(onward.share_memory),
    }
}

fn request(kind: Kind, question: &str, table: &Table, run: &Run) -> Result<SessionRequest> {
    let names = table.with.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
    let mut seats: Vec<_> =
        names.map(|name| SeatRequest { persona: name.to_owned(), model: None }).collect();
    for (seat, model) in &run.common.models.seat_model {
        let roles: &[&str] = if kind == Kind::Motion { &["for", "against", "judge"] } else { &[] };
        let by_role = roles.iter().position(|role| role == seat);
        let index = by_role
            .or_else(|| seats.iter().position(|known| known.persona.eq_ignore_ascii_case(seat)));
        let Some(found) = index.and_then(|index| seats.get_mut(index)) else {
            let message = format!("--seat-model names {seat:?}, who has no seat here");
            return Err(Failure::bad_input(message));
        };
        found.model = Some(model.clone());
    }
    let passage = table.passage.as_deref().map(conclave_app::view_document).transpose()?;
    passage.iter().flat_map(|passage| &passage.notice).for_each(|notice| print::note(notice));
    Ok(SessionRequest {
        kind: Some(kind),
        question: question.to_owned(),
        about: table.about.clone(),
        passage: passage.map(|passage| passage.text),
        seats,
        model: run.common.models.model.clone(),
        format: table.format.clone(),
        rounds: run.rounds,
        seed: run.common.seed,
        turn_tokens: run.common.turn_tokens,
        context: run.common.models.context,
        lang: run.lang.clone(),
        remember: Some(!table.no_memory),
        share_memory: Some(table.share_memory),
        out: run.common.out.clone(),
        ..SessionRequest::default()
    })
}

fn start(context: &Context, request: &SessionRequest) -> Result<()> {
    let session = context.app.planner().create_session(request, context.watch)?.summary;
    if !print::has_cared() {
        crate::models::estimate(&context.app.planner().preview_session(request)?)
            .inspect(|line| print::note(line));
    }
    drive(context, &session, true)
}

/// Unless it `asks`, nothing waits for the user.
pub fn drive(context: &Context, session: &SessionSummary, asks: bool) -> Result<()> {
    let id = &session.id;
    print::note(&format!("Session {id}, seed {}", session.seed));
    if context.json {
        print::note(&print::heading(session))
    } else {
        print::line(&print::heading(session))?
    }
    let outcome = converse(context, session, asks && context.keyboard.is_there());
    let now = context.app.sessions().view(id)?;
    if context.json {
        print::json(&now)?;
    }
    if now.summary.folder_problem.is_some() {
        print::note(&format!("To keep its files elsewhere: conclave resume {id} --out FOLDER"));
    }
    // A key in the environment goes only to a server that the command names.
    let server = context.server.iter().map(|url| format!(" --server {url}")).collect::<String>();
    let to_resume = format!("To go on: conclave resume {id}{server}");
    match outcome {
        Ok(end) if end.status == Status::Failed => Err(Failure::failed(format!(
            "the debate failed: {}",
            end.closed_because.unwrap_or_default()
        ))),
        Ok(_) => {
            print::note(&format!("\nComplete. To keep it: conclave export {id} -o FILE.md"));
            if asks && context.app.sessions().options(id).is_ok_and(|all| !all.is_empty()) {
                print::note(&format!(
                    "To be asked how it went: conclave revisit {id} --on YYYY-MM-DD"
                ));
            }
            Ok(())
        }
        Err(failure) if failure.code == Code::Stopped => {
            Err(Failure { message: format!("paused. {to_resume}"), ..failure })
        }
        Err(failure) => Err(Failure {
            message: format!(
                "{}\nEvery finished turn is saved. {to_resume}",
                print::advised(&failure)
            ),
            remedy: None,
            ..failure
        }),
    }
}

/// What came of a word, which ends no session even if it is refused.
fn report(told: Result<Option<&str>>) {
    match told {
        Ok(note) => note.into_iter().for_each(print::care),
        Err(failure) => print::failure(&failure, ""),
    }
}

/// Runs a session to its end, passing on to a dialogue whatever the user types.
fn converse(context: &Context, session: &SessionSummary, attended: bool) -> Result<SessionSummary> {
    let Context { app, keyboard, watch, .. } = context;
    let live = session.kind == Kind::Dialogue && attended;
    if live {
        print::note(DIALOGUE_HELP);
    }
    let tell = |line: &str| {
        let told =
            word(line.trim(), session).and_then(|word| app.sessions().tell(&session.id, word));
        report(told);
    };
    let events = |event| {
        (watch.events)(event);
        live.then(|| keyboard.typed()).flatten().inspect(|line| tell(line));
    };
    loop {
        let now = app.runner().run(&session.id, attended, Watch { events: &events, ..*watch })?;
        let Some(question) = &now.waiting_for else { return Ok(now) };
        if live {
            tell(&keyboard.require(&format!("\n{question}"))?);
        } else {
            let word = answering::answer(context, question, now.waiting_draft.as_deref())?;
            report(app.sessions().tell(&session.id, word));
        }
    }
}

fn word(line: &str, session: &SessionSummary) -> Result<Word> {
    let mut names = session.seats.iter().flat_map(|seat| [&seat.id, &seat.name]);
    let names_a_seat = names.any(|name| name.eq_ignore_ascii_case(line));
    Ok(match line.split_once(' ').unwrap_or((line, "")) {
        ("", _) => Word::Continue,
        ("/close", _) => Word::Close,
        ("/extend", _) => Word::Extend,
        ("/redirect", text) => Word::Redirect { text: text.into() },
        ("/call", seat) => Word::Call { seat: seat.trim().into() },
        _ if line.starts_with('/') => return Err(Failure::bad_input(DIALOGUE_HELP)),
        _ if names_a_seat && session.role == Some(UserRole::Moderate) => {
            Word::Call { seat: line.into() }
        }
        _ => Word::Say { text: line.into() },
    })
}
