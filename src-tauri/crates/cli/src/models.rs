//! The commands that fetch, measure and look inside models.

use conclave_app::{Failure, Result};

use crate::{
    Context,
    args::{InspectCommand, ModelsCommand},
    print,
};

pub fn models(context: &Context, command: ModelsCommand) -> Result<()> {
    let Context { app, watch, .. } = context;
    match command {
        ModelsCommand::List => context.print_list(&app.models(), "", |model| {
            let state = if model.installed {
                "installed".into()
            } else {
                format!("{} MB to download", model.download_bytes / 1_000_000)
            };
            vec![model.name.clone(), state, model.license.clone(), model.description.clone()]
        }),
        ModelsCommand::Get { name } => {
            app.get_model(&name, *watch).map(|()| print::note(&format!("{name} is installed.")))
        }
        ModelsCommand::Check { name } => {
            let check = app.check_model(&name, *watch)?;
            let outcome = match check.passed {
                true => "It passed, and may declare a design debate converged.",
                false => {
                    "It failed: as a judge it may not declare convergence, and its confidence is unreliable."
                }
            };
            context.print(
                &check,
                &format!(
                    "{name} got {} of {} cases right in both orders. {outcome}",
                    check.right, check.of
                ),
            )
        }
        ModelsCommand::Remove { name } => app.remove_model(&name),
    }
}

pub fn bench(context: &Context, model: &str) -> Result<()> {
    print::note("Measuring. This takes up to a few minutes.");
    let bench = context.app.bench(model, context.watch)?;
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
    lines.push(format!("{} kernels, {} threads", speeds.kernels, speeds.threads));
    context.print(&bench, &lines.join("\n"))
}

pub fn inspect(&Context { app, watch, .. }: &Context, command: InspectCommand) -> Result<()> {
    match command {
        InspectCommand::Tokens { model, text_file } => print::line(
            &serde_json::to_string(&app.inspect_tokens(&model, &text_file, watch)?)
                .map_err(Failure::failed)?,
        ),
        InspectCommand::Document { file } => print::line(app.document_text(&file)?.trim_end()),
        InspectCommand::Logits { model, ids, out } => app.inspect_logits(&model, &ids, &out, watch),
        InspectCommand::Template { model, messages } => {
            print::exactly(&app.inspect_template(&model, &messages, watch)?)
        }
    }
}
