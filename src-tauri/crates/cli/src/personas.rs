//! The commands for personas, their shelves and their memory.

use conclave_app::{CitationView, Failure, PERSONA_TEMPLATE, PersonaView, Result, Sampled};

use crate::{
    Context,
    args::{MemoryCommand, PersonasCommand, ShelfCommand},
};

pub fn personas(context: &Context, command: PersonasCommand) -> Result<()> {
    let app = context.app;
    let list = |personas: &[PersonaView]| {
        context.print_list(personas, "", |persona| {
            let about = persona.problem.as_ref().unwrap_or(&persona.line);
            vec![persona.id.clone(), persona.dates.clone(), about.clone()]
        })
    };
    let added = |persona: PersonaView| {
        crate::print::note(&format!("Added {} as {}.", persona.name, persona.id));
        context.print(&persona, &app.personas().path(&persona.id)?.to_string_lossy())
    };
    match command {
        PersonasCommand::List => list(&app.personas().list()),
        PersonasCommand::Suggest { question } => {
            list(&app.planner().intake(&question, None)?.suggested)
        }
        PersonasCommand::Roles => context.print_list(&app.personas().roles(), "", |role| {
            vec![role.id.clone(), role.name.clone(), role.line.clone()]
        }),
        PersonasCommand::Show { persona } => {
            let source = app.personas().source(&persona)?;
            context.print(&source, source.trim_end())
        }
        PersonasCommand::Import { path } => added(app.personas().import(&path)?),
        PersonasCommand::Check { path } => {
            let name = app.personas().check_file(&path)?;
            context.print(&name, &format!("{name} can be imported."))
        }
        PersonasCommand::New { name } => {
            let name = serde_json::Value::from(name).to_string();
            added(app.personas().save(None, &PERSONA_TEMPLATE.replace("New persona", &name))?)
        }
        PersonasCommand::Copy { persona } => added(app.personas().copy(&persona)?),
        PersonasCommand::Draft { name, description, model, .. } => {
            let draft =
                app.personas().draft(&name, &description, model.as_deref(), context.watch)?;
            added(app.personas().save(None, &draft)?)
        }
        PersonasCommand::Try { persona, question, model, .. } => {
            let sampled = Sampled::Persona { source: app.personas().source(&persona)? };
            let said =
                app.planner().sample(&sampled, &question, model.as_deref(), context.watch)?;
            context.print(&said, &said)
        }
        PersonasCommand::Edit { persona } => edit(context, &persona),
        PersonasCommand::Remove { persona, yes } => {
            app.personas().path(&persona)?;
            let question = format!("Remove {persona}, with its shelf and its notes?");
            context.keyboard.confirm(&question, yes)?;
            app.personas().remove(&persona)
        }
    }
}

fn edit(context: &Context, persona: &str) -> Result<()> {
    let path = context.app.personas().path(persona)?;
    let editor = std::env::var("VISUAL").or_else(|_| std::env::var("EDITOR")).unwrap_or_default();
    let mut words = editor.split_whitespace();
    let Some(program) = words.next().filter(|_| context.keyboard.is_there()) else {
        return context.print(&path, &path.to_string_lossy());
    };
    let ran = std::process::Command::new(program).args(words).arg(&path).status();
    ran.map_err(|cause| Failure::failed(format!("cannot run the editor {program}: {cause}")))?;
    context.app.personas().check_file(&path).map(drop)
}

pub fn shelf(context: &Context, command: ShelfCommand) -> Result<()> {
    let app = context.app;
    match command {
        ShelfCommand::List { persona } => {
            context.print_list(&app.personas().shelf(&persona)?, "The shelf is empty.", |text| {
                vec![text.title.clone(), format!("{} lines", text.lines)]
            })
        }
        ShelfCommand::Add { persona, file } => {
            let added = app.personas().add_to_shelf(&persona, &file)?;
            added.notices.iter().for_each(|notice| crate::print::note(notice));
            match &added.texts[..] {
                [text] if !file.is_dir() => context.print(text, &text.title),
                texts => context.print_list(texts, "", |text| vec![text.title.clone()]),
            }
        }
        ShelfCommand::Remove { persona, title } => {
            app.personas().remove_from_shelf(&persona, &title)
        }
        ShelfCommand::Open { persona, title, quote } => {
            let citation = CitationView { persona, title, quote, ..Default::default() };
            let found = app.personas().excerpt(&citation)?;
            context.print(&found, &format!("{}»{}«{}", found.before, found.quote, found.after))
        }
    }
}

pub fn memory(context: &Context, command: MemoryCommand) -> Result<()> {
    let app = context.app;
    match command {
        MemoryCommand::List { persona } => {
            context.print_list(&app.personas().notes(&persona)?, "Nothing is remembered.", |note| {
                vec![note.id.to_string(), note.session.clone(), note.text.clone()]
            })
        }
        MemoryCommand::Edit { note, text } => app.personas().edit_note(note, &text),
        MemoryCommand::Erase { notes } => {
            notes.into_iter().try_for_each(|note| app.personas().erase_note(note))
        }
    }
}
