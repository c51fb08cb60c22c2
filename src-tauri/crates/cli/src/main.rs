//! Conclave on the command line. Results go to stdout; progress and questions go to stderr.

mod answering;
mod args;
mod config;
mod debate;
mod eval;
mod keyboard;
mod models;
mod panels;
mod personas;
mod print;
mod progress;
mod revisit;
mod servers;
mod sessions;

use std::process::ExitCode;

use args::{Cli, Command, Device, PersonasCommand};
use clap::{CommandFactory, Parser};
use conclave_app::{
    App, BranchRequest, Code, DeviceChoice, DeviceKind, Failure, Kind, Options, Result, Stop,
    Watch, Word, care_note,
};

/// What every command works with.
pub struct Context<'a> {
    pub app: &'a App,
    pub watch: Watch<'a>,
    pub keyboard: keyboard::Keyboard,
    pub json: bool,
    /// The URL of the command's `--server`.
    pub server: Option<String>,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    conclave_app::prepare_process(cli.threads.map(usize::from));
    let Err(failure) = run(cli) else { return ExitCode::SUCCESS };
    print::failure(&failure, "conclave: ");
    ExitCode::from(match failure.code {
        Code::BadInput | Code::BadConfig | Code::NoAdversary => 2,
        Code::Stopped => 130,
        Code::Failed => 1,
    })
}

/// The note on where to find help goes before anything else that a command might say.
fn mind(command: &Command) {
    let (kind, words) = match command {
        Command::Encounter { question, table, .. } | Command::Talk { question, table, .. } => {
            (Kind::Encounter, [question.as_deref(), table.about.as_deref()])
        }
        Command::Revisit(args) => (Kind::Encounter, [args.chose.as_deref(), args.went.as_deref()]),
        Command::Personas(PersonasCommand::Try { question, .. }) => {
            (Kind::Dialogue, [Some(question.as_str()), None])
        }
        Command::Motion { text, .. } => (Kind::Motion, [Some(text.as_str()), None]),
        // The session is not known yet, so only what would count in any kind counts here.
        Command::Ask { question, .. } => (Kind::Motion, [Some(question.as_str()), None]),
        Command::Tell { text, .. } | Command::Branch { say: text, .. } => {
            (Kind::Motion, [text.as_deref(), None])
        }
        _ => return,
    };
    words.into_iter().flatten().filter_map(|words| care_note(kind, words)).for_each(print::care);
}

fn run(mut cli: Cli) -> Result<()> {
    mind(&cli.command);
    let stop = Stop::default();
    let on_signal = stop.clone();
    ctrlc::set_handler(move || on_signal.request()).map_err(Failure::failed)?;

    let memory_bytes = cli.memory.map(|mib| u64::from(mib) << 20);
    let device = cli.device.map(|device| match device {
        Device::Auto => DeviceChoice::Auto,
        Device::Cpu => DeviceChoice::Only(DeviceKind::Cpu),
        Device::Cuda => DeviceChoice::Only(DeviceKind::Cuda),
        Device::Metal => DeviceChoice::Only(DeviceKind::Metal),
    });
    let app = App::new(Options {
        home: None,
        threads: cli.threads.map(usize::from),
        memory_bytes,
        device,
        thinking: cli.think.then_some(true),
    })?;
    // Before a server or a model can be refused.
    if let Command::Ask { id, question: words, .. } | Command::Branch { id, say: Some(words), .. } =
        &cli.command
    {
        app.sessions().mind(id, words)?.into_iter().for_each(print::care);
    }
    let progress = progress::Progress::new(!cli.json);
    let watch = Watch { stop: &stop, events: &|event| progress.show(event) };
    let keyboard = keyboard::Keyboard::new(&stop);
    let context = Context { app: &app, watch, keyboard, json: cli.json, server: None };
    let context = &Context { server: servers::resolve(&context, &mut cli.command)?, ..context };
    match cli.command {
        Command::Encounter { question, table, no_questions, run } => {
            debate::encounter(context, question, table, !no_questions, run)
        }
        Command::Motion { text, pro, against, judge, sources, run } => {
            debate::motion(context, text, [Some(pro), Some(against), judge], sources, run)
        }
        Command::Talk { question, table, role, mode, period, run } => {
            debate::talk(context, question, table, [role, mode, period], run)
        }
        Command::Debate(args) => panels::debate(context, args),
        Command::Review(args) => panels::review(context, args),
        Command::Config { path } => config::make(context, path.as_deref()),
        Command::Casts(command) => panels::casts(context, command),
        Command::Resume { id, models, onward } => debate::resume(context, &id, models, onward),
        Command::Rerun { id, models, onward } => debate::rerun(context, &id, models, onward),
        Command::Branch { id, at, redo, say, models, onward } => {
            let request = BranchRequest { at, redo: Some(redo), say, ..BranchRequest::default() };
            debate::branch(context, &id, request, models, onward)
        }
        Command::Ask { id, seat, question, onward, .. } => {
            debate::follow_up(context, &id, &seat, &question, onward)
        }
        Command::Revisit(args) => revisit::revisit(context, args),
        Command::Tell { id, text, extend, .. } => {
            let other = if extend { Word::Extend } else { Word::Close };
            let care = app.sessions().tell(&id, text.map_or(other, |text| Word::Say { text }))?;
            care.into_iter().for_each(print::care);
            Ok(())
        }
        Command::List(filters) => {
            sessions::list(context, filters).and_then(|()| revisit::remind(context))
        }
        Command::Search { words, filters } => sessions::search(context, &words, filters),
        Command::Rename { id, title } => sessions::rename(context, &id, &title),
        Command::Backup { folder } => {
            app.data().back_up(&folder)?;
            context.print(&folder, &folder.to_string_lossy())
        }
        Command::Restore { folder } => sessions::restore(context, &folder),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "conclave", &mut script);
            print::exactly(&String::from_utf8_lossy(&script))
        }
        Command::Show { id } => sessions::show(context, &id),
        Command::Export { id, form, brief, output, force } => {
            sessions::export(context, &id, form, brief, output, force)
        }
        Command::Delete { id, branches, yes } => sessions::delete(context, &id, branches, yes),
        Command::Models(command) => models::models(context, command),
        Command::Servers(command) => servers::servers(context, command),
        Command::Bench { model } => models::bench(context, &model),
        Command::Eval(_) if cli.think => Err(Failure::bad_input(
            "no model thinks in an evaluation, so that tokens stay equal. Leave out --think",
        )),
        Command::Eval(args) => eval::eval(context, args),
        Command::Inspect(command) => models::inspect(context, command),
        Command::Personas(command) => personas::personas(context, command),
        Command::Shelf(command) => personas::shelf(context, command),
        Command::Memory(command) => personas::memory(context, command),
    }
}
