//! Coming back to a decision.

use conclave_app::{Failure, Result, SessionSummary, Status};

use crate::{Context, args::Revisit, debate, print};

pub fn revisit(context: &Context, args: Revisit) -> Result<()> {
    let sessions = context.app.sessions();
    let Some(id) = args.id.as_deref() else {
        let none = "No decision has a date. Give one with: conclave revisit ID --on YYYY-MM-DD";
        return context.print_list(&sessions.revisits()?, none, row);
    };
    if args.on.is_some() || args.never {
        let session = sessions.revisit_on(id, args.on.as_deref())?;
        return context.print(&session, &row(&session).join("  "));
    }
    let mind =
        |words: &str| sessions.mind(id, words).map(|care| care.into_iter().for_each(print::care));
    args.chose.iter().chain(&args.went).try_for_each(|words| mind(words))?;
    let only_reflects = args.reflect && args.chose.is_none() && args.went.is_none();
    let is_asked = !only_reflects && (args.chose.is_none() || args.went.is_none());
    if !only_reflects {
        let options = sessions.options(id)?;
        let chose = args.chose.map_or_else(|| ask(context, &choice_among(&options)), Ok)?;
        mind(&chose)?;
        let went = args.went.map_or_else(|| ask(context, "How did it go?"), Ok)?;
        sessions.keep_outcome(id, &chose, &went, context.watch)?.into_iter().for_each(print::care);
        print::note("That is kept with the session.");
    }
    let agrees = || context.keyboard.agrees("Shall the thinkers reflect on it?");
    if !print::has_cared() && (args.reflect || is_asked && agrees()?) {
        sessions.reflect(id)?;
        return debate::answer(context, id, &args.onward);
    }
    if context.json { print::json(&sessions.view(id)?) } else { Ok(()) }
}

fn row(session: &SessionSummary) -> Vec<String> {
    let day = session.revisit.as_ref().map_or("no date", |revisit| &revisit.on);
    vec![session.id.clone(), day.into(), session.title.clone()]
}

fn choice_among(options: &[String]) -> String {
    let listed: String =
        options.iter().zip(1..).map(|(option, number)| format!("{number}. {option}\n")).collect();
    let how =
        if options.is_empty() { "" } else { " Give its number, or say it in your own words." };
    format!("{listed}What did you choose?{how}")
}

fn ask(context: &Context, question: &str) -> Result<String> {
    let unanswered = || Failure::bad_input("nothing was kept. Give both --chose and --went");
    context.keyboard.ask(question)?.ok_or_else(unanswered)
}

/// Names the decisions whose day has come.
pub fn remind(context: &Context) -> Result<()> {
    for SessionSummary { id, title, status, revisit, .. } in context.app.sessions().revisits()? {
        if status == Status::Complete && revisit.is_some_and(|revisit| revisit.is_due) {
            print::note(&format!("How did “{title}” go? To say: conclave revisit {id}"));
        }
    }
    Ok(())
}
