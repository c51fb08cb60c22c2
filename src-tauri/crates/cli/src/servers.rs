//! The commands that manage the user's own servers, and what `--server` does to the others.

use conclave_app::{Failure, Result, SERVER_KEY_VARIABLE, ServerView};

use crate::{
    Context,
    args::{
        Command, Debate, Eval, Models, ModelsCommand, PersonasCommand, Review, Revisit,
        ServersCommand,
    },
    print,
};

fn row(server: &ServerView) -> Vec<String> {
    let suffix = format!("@{}", server.url);
    let names: Vec<_> = server.models.iter().map(|model| model.trim_end_matches(&suffix)).collect();
    let key = if server.has_key { "key saved" } else { "no key" };
    vec![server.name.clone(), server.url.clone(), key.into(), names.join(", ")]
}

pub fn servers(context: &Context, command: ServersCommand) -> Result<()> {
    let Context { app, watch, .. } = context;
    match command {
        ServersCommand::List => context.print_list(
            &app.models().servers()?,
            "No servers, so every seat runs on this computer. To add one: conclave servers add URL",
            row,
        ),
        ServersCommand::Add { url, save_key } => {
            let key = std::env::var(SERVER_KEY_VARIABLE).ok().filter(|_| save_key);
            if save_key && key.as_ref().is_none_or(|key| key.trim().is_empty()) {
                return Err(Failure::bad_input(format!("put the key in {SERVER_KEY_VARIABLE}")));
            }
            app.models().name_server(&url)?;
            let added = app.models().add_server(&url, key.as_deref(), *watch)?;
            print::note(&format!(
                "To use it: --server {} --model NAME. It is sent all that its seats read.",
                added.name
            ));
            context.print(&added, &row(&added).join("  "))
        }
        ServersCommand::Remove { name } => app.models().remove_server(&name),
    }
}

/// Rewrites the models that a command has on its `--server` as `MODEL@URL`. Returns the server's URL.
pub fn resolve(context: &Context, command: &mut Command) -> Result<Option<String>> {
    let none = &mut Vec::new();
    let (server, model, seats, session) = match command {
        Command::Encounter { run, .. }
        | Command::Motion { run, .. }
        | Command::Talk { run, .. } => parts(&mut run.common.models, None),
        Command::Debate(Debate { run, .. }) | Command::Review(Review { run, .. }) => {
            parts(&mut run.models, None)
        }
        Command::Resume { id, models, .. }
        | Command::Branch { id, models, .. }
        | Command::Rerun { id, models, .. } => parts(models, Some(id)),
        Command::Ask { id, server: Some(server), .. }
        | Command::Revisit(Revisit { id: Some(id), server: Some(server), .. }) => {
            let url = context.app.models().name_server(server)?;
            return match context.app.sessions().servers_of(id)?.contains(&url) {
                true => Ok(Some(url)),
                false => Err(Failure::bad_input("no seat of that session is on that server")),
            };
        }
        Command::Personas(
            PersonasCommand::Draft { model, server, .. }
            | PersonasCommand::Try { model, server, .. },
        )
        | Command::Eval(Eval { model, server, .. }) => (&*server, model, none, None),
        Command::Models(ModelsCommand::Check { name, server: Some(server) }) => {
            let url = context.app.models().name_server(server)?;
            *name = on(name, &url);
            return Ok(Some(url));
        }
        _ => return Ok(None),
    };
    let Some(server) = server else { return Ok(None) };
    let url = context.app.models().name_server(server)?;
    let listed = || context.app.models().models_on(&url, context.watch);
    let suffix = format!("@{url}");
    if !seats.is_empty() {
        let listed = listed()?;
        let has =
            |name: &String| listed.contains(name) || listed.contains(&format!("{name}:latest"));
        seats.iter_mut().filter(|(_, own)| has(own)).for_each(|(_, own)| own.push_str(&suffix));
    }
    let mut used = seats.iter().any(|(_, own)| own.contains("://"));
    if let Some(id) = session {
        used |= context.app.sessions().servers_of(id)?.contains(&url);
    }
    *model = match model.take() {
        Some(name) => Some(on(&name, &url)),
        None if used => None,
        None => match &listed()?[..] {
            [only] => Some(on(only, &url)),
            [] => return Err(Failure::bad_input(format!("the server at {url} has no models"))),
            several => {
                let names = several.join(", ");
                return Err(Failure::bad_input(format!("name one with --model: {names}")));
            }
        },
    };
    Ok(Some(url))
}

type Parts<'a> =
    (&'a Option<String>, &'a mut Option<String>, &'a mut Vec<(String, String)>, Option<&'a String>);

fn parts<'a>(models: &'a mut Models, session: Option<&'a String>) -> Parts<'a> {
    (&models.server, &mut models.model, &mut models.seat_model, session)
}

fn on(name: &str, url: &str) -> String {
    if name.contains("://") { name.to_owned() } else { format!("{name}@{url}") }
}
