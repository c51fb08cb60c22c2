//! The commands that fetch, measure and look inside models.

use conclave_app::{Failure, ModelView, Preview, Result, duration_in_words, size_in_words};

use crate::{
    Context,
    args::{InspectCommand, ModelsCommand},
    print,
};

pub fn models(context: &Context, command: ModelsCommand) -> Result<()> {
    let Context { app, watch, .. } = context;
    match command {
        ModelsCommand::List => context.print_list(&app.models().list(), "", row),
        ModelsCommand::Get { name } => {
            let name = app.models().get(&name, *watch)?;
            print::note(&format!("{name} is installed."));
            if context.json { print::json(&name) } else { Ok(()) }
        }
        ModelsCommand::Add { path, template } => {
            let names = match template {
                Some(template) => app.models().add_with_template(&path, &template, *watch)?,
                None => app.models().add(&path, *watch)?,
            };
            let models =
                app.models().list().into_iter().filter(|model| names.contains(&model.name));
            models.filter_map(|model| problem(&model)).for_each(|problem| print::note(&problem));
            context.print(&names, &names.join("\n"))
        }
        ModelsCommand::Folders => {
            context.print_list(&app.models().folders()?, "You have added none.", |path| {
                vec![path.display().to_string()]
            })
        }
        ModelsCommand::Forget { path } => app.models().forget_folder(&path),
        ModelsCommand::Pack { name, folder } => {
            app.models().pack(&name, &folder, *watch)?;
            let folder = folder.display();
            print::note(&format!("Packed. On the other computer: conclave models add {folder}"));
            Ok(())
        }
        ModelsCommand::Check { name, .. } => {
            let check = app.models().check(&name, *watch)?;
            let outcome = match (check.passed, check.reads_requirements) {
                (true, _) => "It passed, and can be asked any of a judge's questions.",
                (_, true) => {
                    "As a judge it is asked whether requirements are met, and the checker compares the designs."
                }
                _ => {
                    "It failed: as a judge it is asked nothing, and the checker decides in its place."
                }
            };
            let score = format!("{} got {} of {} cases right", check.model, check.right, check.of);
            context.print(&check, &format!("{score}. {outcome}"))
        }
        ModelsCommand::Remove { name } => app.models().remove(&name),
    }
}

fn problem(model: &ModelView) -> Option<String> {
    Some(print::with_remedy(model.problem.as_ref()?, model.remedy.as_ref()))
}

fn row(model: &ModelView) -> Vec<String> {
    let [partial, whole] = [model.partial_bytes, model.download_bytes].map(size_in_words);
    let state = match &model.place {
        _ if model.problem.is_some() => "cannot be used".into(),
        Some(place) => format!("in {place}"),
        None if model.installed => "installed".into(),
        None if model.partial_bytes > 0 => format!("paused at {partial} of {whole}"),
        None => format!("{whole} to download"),
    };
    let marks = [(model.default, "default"), (model.recommended, "recommended")];
    let marks = marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1.to_owned());
    let here = match (model.fit, model.tokens_per_second, model.encounter_seconds) {
        (Some(fit), ..) if !fit.fits => {
            format!("needs {} of memory", size_in_words(fit.needed_bytes))
        }
        (_, Some(speed), Some(seconds)) => {
            let guess = if model.measured { "" } else { "~" };
            format!("{guess}{speed:.0} tokens/s, {} min an encounter", seconds.div_ceil(60))
        }
        _ => String::new(),
    };
    vec![
        model.name.clone(),
        [state].into_iter().chain(marks).collect::<Vec<_>>().join(", "),
        here,
        model.license.clone(),
        problem(model).unwrap_or_else(|| model.description.clone()),
    ]
}

/// The line before a debate. None if nothing is known of its models.
pub fn estimate(preview: &Preview) -> Option<String> {
    let (time, fit) = (duration_in_words(preview.seconds), preview.fit.in_words());
    (preview.seconds > 0).then(|| match preview.seats.iter().any(|seat| seat.server.is_some()) {
        true => format!("Estimate with the server: {time}."),
        false => format!("Estimate on this computer: {time}. {fit}"),
    })
}

pub fn bench(context: &Context, model: &str) -> Result<()> {
    print::note("Measuring. This takes up to a few minutes.");
    let bench = context.app.models().bench(model, context.watch)?;
    let speeds = &bench.speeds;
    let rows = [
        ("reading 512 tokens", speeds.prefill_512),
        ("reading the last 512 of 2,048", speeds.prefill_last_512_of_2048),
        ("writing", speeds.decode),
        ("writing after 2,048", speeds.decode_at_2048),
        ("writing, four voices together", speeds.decode_4_voices),
    ];
    let mut lines: Vec<_> =
        rows.iter().map(|(name, speed)| format!("{name:30} {speed:7.1} tokens/s")).collect();
    lines.extend(bench.peak_mib.map(|peak| format!("{:30} {peak:7.0} MiB", "peak memory")));
    let device = speeds.device.title();
    lines.push(format!("{device}, {} kernels, {} threads", speeds.kernels, speeds.threads));
    context.print(&bench, &lines.join("\n"))
}

pub fn inspect(context: &Context, command: InspectCommand) -> Result<()> {
    let &Context { app, watch, .. } = context;
    match command {
        InspectCommand::Pair { a, b } => {
            let found = app.models().inspect_pair(&a, &b)?;
            context.print(&found, &found.relation.to_string())
        }
        InspectCommand::Tokens { model, text_file } => {
            let ids = app.models().inspect_tokens(&model, &text_file, watch)?;
            print::line(&serde_json::to_string(&ids).map_err(Failure::failed)?)
        }
        InspectCommand::Document { file } => {
            let document = conclave_app::view_document(&file)?;
            print::line(document.text.trim_end())?;
            document.unread.iter().for_each(|part| print::note(&format!("Not read: {part}")));
            Ok(())
        }
        InspectCommand::Logits { model, ids, out } => {
            app.models().inspect_logits(&model, &ids, &out, watch)
        }
        InspectCommand::Template { model, messages } => {
            print::exactly(&app.models().inspect_template(&model, &messages, watch)?)
        }
    }
}
