//! The command line's grammar. Scripts rely on it: add freely, and never rename or remove.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

const SERVER_HELP: &str =
    "Your OpenAI-compatible server, which has the model. Its key is read from CONCLAVE_SERVER_KEY";
const SHARE_HELP: &str = "Send the personas' notes on you to the servers that their seats are on";

/// Structured debates between AI personas, on your own computer.
#[derive(Parser)]
#[command(name = "conclave", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "General")]
    pub json: bool,
    /// Threads for the model [default: the physical cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512), help_heading = "General")]
    pub threads: Option<u16>,
    /// Memory for all models and their caches [default: three quarters of the computer's]
    #[arg(long, global = true, value_name = "MIB", help_heading = "General")]
    pub memory: Option<u32>,
    /// Where models run [default: the one in the settings, or auto]
    #[arg(long, global = true, help_heading = "General")]
    pub device: Option<Device>,
    /// Let models that can think do so before each free-text turn, which is slower
    #[arg(long, global = true, help_heading = "General")]
    pub think: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Device {
    Auto,
    Cpu,
    Cuda,
    Metal,
}

#[derive(Subcommand)]
pub enum Command {
    /// Have two or three thinkers work on a question from your life
    Encounter {
        question: Option<String>,
        #[command(flatten)]
        table: Table,
        /// Ask no questions, and do not offer the case for correction
        #[arg(long)]
        no_questions: bool,
        #[command(flatten)]
        run: Run,
    },
    /// Hold a plain debate, for and against
    Motion {
        text: String,
        /// The persona that argues for it
        #[arg(long = "for", default_value = "advocate", value_name = "PERSONA")]
        pro: String,
        /// The persona that argues against it
        #[arg(long, default_value = "advocate", value_name = "PERSONA")]
        against: String,
        /// The persona that gives a verdict
        #[arg(long, value_name = "PERSONA")]
        judge: Option<String>,
        /// A file or a folder to argue from; can be repeated
        #[arg(long, value_name = "FOLDER")]
        sources: Vec<String>,
        #[command(flatten)]
        run: Run,
    },
    /// Talk with one to five personas, live
    Talk {
        question: Option<String>,
        #[command(flatten)]
        table: Table,
        /// participate, observe, moderate or questioner [default: participate]
        #[arg(long)]
        role: Option<String>,
        /// With one persona: spirit, historical or timetravel [default: spirit]
        #[arg(long)]
        mode: Option<String>,
        /// With one persona: the period to hold it to
        #[arg(long)]
        period: Option<String>,
        #[command(flatten)]
        run: Run,
    },
    /// Have specialists converge on a design before a judge
    Debate(Debate),
    /// Have a blind panel review a document or a folder
    Review(Review),
    /// Make a design debate's config, step by step
    Config {
        /// A file, or a workspace [default: your own default config]
        path: Option<PathBuf>,
    },
    /// List, copy and remove review casts
    #[command(subcommand)]
    Casts(CastsCommand),
    /// List the sessions, newest first
    List(Filters),
    /// Search every turn of every session
    Search {
        /// All have to be in one turn. Put a phrase in quotation marks
        #[arg(required = true)]
        words: Vec<String>,
        #[command(flatten)]
        filters: Filters,
    },
    /// Run a copy of a session on from one of its turns. The original is kept
    Branch {
        id: String,
        /// The turn's number as `show` prints it, or its key
        #[arg(long, value_name = "TURN")]
        at: String,
        /// Speak that turn again, instead of going on after it
        #[arg(long)]
        redo: bool,
        /// Words of yours, which the seats hear next
        #[arg(long, value_name = "TEXT")]
        say: Option<String>,
        #[command(flatten)]
        models: Models,
        #[command(flatten)]
        onward: Onward,
    },
    /// Run a copy of a session again from its setup. The original is kept
    Rerun {
        id: String,
        #[command(flatten)]
        models: Models,
        #[command(flatten)]
        onward: Onward,
    },
    /// Ask a seat of a complete session a follow-up
    Ask {
        id: String,
        seat: String,
        question: String,
        /// The session's server, if it is to be sent the key in CONCLAVE_SERVER_KEY
        #[arg(long, value_name = "URL")]
        server: Option<String>,
        #[command(flatten)]
        onward: Onward,
    },
    /// Give a decision a date, or say what you chose and how it went
    Revisit(Revisit),
    /// Step into a session that is running or paused
    #[command(group = clap::ArgGroup::new("word").required(true))]
    Tell {
        id: String,
        /// Words for the seats to hear
        #[arg(group = "word")]
        text: Option<String>,
        /// Add a round
        #[arg(long, group = "word")]
        extend: bool,
        /// Go on to the close
        #[arg(long, group = "word")]
        close: bool,
    },
    /// Give a session another title
    Rename { id: String, title: String },
    /// Copy the sessions, personas, shelves, casts and settings into a new folder
    Backup { folder: PathBuf },
    /// Put a backup in their place. Models and servers stay, and what is replaced is kept
    Restore { folder: PathBuf },
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Print a session
    Show { id: String },
    /// Go on with a session from its last finished turn
    Resume {
        id: String,
        #[command(flatten)]
        models: Models,
        #[command(flatten)]
        onward: Onward,
    },
    /// Export a session
    Export {
        id: String,
        /// [default: by the extension of --output, or else markdown]
        #[arg(long = "as")]
        form: Option<Form>,
        /// One page to send: the question, the result and the models, with no transcript
        #[arg(long)]
        brief: bool,
        /// The file to write, or the folder to make the export's folder in
        #[arg(short, long, value_name = "PATH")]
        output: Option<PathBuf>,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Delete a session and what was remembered from it
    Delete {
        id: String,
        /// Delete its branches too
        #[arg(long)]
        branches: bool,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// List, fetch, add, pack and remove models
    #[command(subcommand)]
    Models(ModelsCommand),
    /// List, add and remove your own OpenAI-compatible servers
    #[command(subcommand)]
    Servers(ServersCommand),
    /// List, write and import personas
    #[command(subcommand)]
    Personas(PersonasCommand),
    /// Manage the texts that a persona can quote
    #[command(subcommand)]
    Shelf(ShelfCommand),
    /// Read, edit and erase what a persona remembers
    #[command(subcommand)]
    Memory(MemoryCommand),
    /// Measure a model's speed and memory on this computer
    Bench { model: String },
    /// Measure a model's debates against plain baselines
    Eval(Eval),
    /// Look inside a model or a document, or ask the checker
    #[command(subcommand)]
    Inspect(InspectCommand),
}

#[derive(Args)]
pub struct Revisit {
    /// An encounter or a dialogue [default: list those that have a date]
    pub id: Option<String>,
    /// Ask me from this day on
    #[arg(long, value_name = "YYYY-MM-DD", requires = "id", conflicts_with_all = ["never", "chose", "went", "reflect"])]
    pub on: Option<String>,
    /// Take the date away
    #[arg(long, requires = "id", conflicts_with_all = ["chose", "went", "reflect"])]
    pub never: bool,
    /// What you chose: an option's number, or your own words
    #[arg(long, value_name = "N|TEXT", requires = "id")]
    pub chose: Option<String>,
    /// How it went
    #[arg(long, value_name = "TEXT", requires = "id")]
    pub went: Option<String>,
    /// Have the thinkers reflect on that. By itself, on what you said last
    #[arg(long, requires = "id")]
    pub reflect: bool,
    /// The session's server, if it is to be sent the key in CONCLAVE_SERVER_KEY
    #[arg(long, value_name = "URL", requires = "id")]
    pub server: Option<String>,
    #[command(flatten)]
    pub onward: Onward,
}

#[derive(Args)]
pub struct Eval {
    /// voices, encounter, conformity, checker, judge, review, screen or accuracy [default: all]
    pub suite: Option<String>,
    /// A listed model, which is downloaded if need be, or a GGUF file
    #[arg(long, value_name = "NAME|PATH")]
    pub model: Option<String>,
    #[arg(long, value_name = "URL", help = SERVER_HELP)]
    pub server: Option<String>,
    /// JSON lines for the accuracy suite, each with a question and an answer
    #[arg(long, value_name = "FILE")]
    pub questions: Option<PathBuf>,
    /// JSON lines for the checker suite, each with a source, a statement and whether that is supported
    #[arg(long, value_name = "FILE")]
    pub statements: Option<PathBuf>,
    /// The most cases of each suite [default: as few as make a quick run]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub cases: Option<u32>,
    /// Run every case of the half
    #[arg(long, conflicts_with = "cases")]
    pub full: bool,
    /// Run the half of the cases that is for tuning, and not the one for reporting
    #[arg(long)]
    pub tune: bool,
    /// The same seed gives the same figures
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u32,
    /// Write each suite's transcripts into this folder
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Use the prompt templates under this folder in place of the built-in ones
    #[arg(long, value_name = "FOLDER")]
    pub prompts: Option<PathBuf>,
    /// Keep the model's replies in this file, and ask only for those that it lacks
    #[arg(long, value_name = "FILE")]
    pub replies: Option<PathBuf>,
    /// Stop each encounter before this round
    #[arg(long, value_name = "ROUND")]
    pub until: Option<u32>,
}

#[derive(Args)]
pub struct Filters {
    /// encounter, dialogue, motion, debate or review
    #[arg(long)]
    pub kind: Option<String>,
    #[arg(long, value_parser = ["running", "waiting", "paused", "complete", "failed"])]
    pub status: Option<String>,
    /// The most sessions [default: all in a list, 50 in a search]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Args)]
pub struct Debate {
    /// A folder with problem.md, and perhaps context/ and debate-config.json
    pub workspace: String,
    /// A config to use in place of the workspace's
    #[arg(long, value_name = "FILE")]
    pub config: Option<String>,
    /// The most rounds [default: the config's, or the depth's]
    #[arg(long, value_name = "N")]
    pub rounds: Option<u32>,
    /// quick, standard or thorough [default: with no config, the deepest under 20 minutes]
    #[arg(long)]
    pub depth: Option<String>,
    /// More context, as a file or a folder; can be repeated
    #[arg(long, value_name = "FOLDER")]
    pub sources: Vec<String>,
    /// Answers that bind every agent, as lines of text or as JSON
    #[arg(long, value_name = "FILE", conflicts_with = "no_questions")]
    pub answers: Option<String>,
    /// Ask nothing
    #[arg(long)]
    pub no_questions: bool,
    /// Only say what would be read and how long it would take
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub run: Common,
}

#[derive(Args)]
pub struct Review {
    /// The work: files and folders
    #[arg(required = true, value_name = "FILE")]
    pub work: Vec<String>,
    /// software, paper, business, prose, one of your own, or a folder [default: software]
    #[arg(long, value_name = "NAME|FOLDER")]
    pub cast: Option<String>,
    /// Only these voices of the cast, such as accountant,contrarian
    #[arg(long, value_delimiter = ',', value_name = "A,B,C")]
    pub voices: Vec<String>,
    /// The review of an earlier draft: its findings are followed up, and only what changed is read
    #[arg(long, value_name = "ID")]
    pub after: Option<String>,
    /// Findings of that review that you do not mean to act on, such as F2,F5
    #[arg(long, requires = "after", value_delimiter = ',', value_name = "F1,F2", value_parser = finding_number)]
    pub dismiss: Vec<u32>,
    /// A file or a folder for the voices to search; can be repeated
    #[arg(long, value_name = "FOLDER")]
    pub sources: Vec<String>,
    /// What you want judged
    #[arg(long, value_name = "TEXT")]
    pub ask: Option<String>,
    /// Add an adversary to a cast that has none
    #[arg(long)]
    pub add_adversary: bool,
    /// Do not offer the adapted cast for correction
    #[arg(long)]
    pub no_questions: bool,
    /// Only say what would be read and how long it would take
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub run: Common,
}

fn finding_number(given: &str) -> Result<u32, &'static str> {
    given.trim().trim_start_matches(['F', 'f']).parse().map_err(|_| "name a finding as F3 or 3")
}

#[derive(Subcommand)]
pub enum CastsCommand {
    /// List the casts and their voices
    List,
    /// Copy a cast or a cast's folder into your data folder, and print the copy's path
    #[command(visible_alias = "import")]
    Copy { cast: String },
    /// Remove one of your casts
    Remove {
        cast: String,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Args, Default)]
pub struct Table {
    /// The personas, such as nietzsche,epictetus
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub with: Vec<String>,
    /// symposium, dialectic, bohm, socratic, trial, peripatetic or commentary
    #[arg(long)]
    pub format: Option<String>,
    /// Your situation
    #[arg(long, value_name = "SITUATION")]
    pub about: Option<String>,
    /// A text file for the thinkers to read
    #[arg(long, value_name = "FILE")]
    pub passage: Option<PathBuf>,
    /// Neither consult nor keep the personas' notes on you
    #[arg(long)]
    pub no_memory: bool,
    #[arg(long, conflicts_with = "no_memory", help = SHARE_HELP)]
    pub share_memory: bool,
}

/// For a session that goes on.
#[derive(Args)]
pub struct Onward {
    /// Keep the folder export current inside this folder from now on, or find it where it was moved
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    #[arg(long, help = SHARE_HELP)]
    pub share_memory: bool,
}

#[derive(Args)]
pub struct Run {
    /// [default: 3]
    #[arg(long, value_name = "N")]
    pub rounds: Option<u32>,
    /// The language to speak, as a name or a code [default: English]
    #[arg(long)]
    pub lang: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Common {
    /// Keep the folder export current, in a new folder inside this one
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<String>,
    /// Makes the run repeatable [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// A cap on every free-text turn
    #[arg(long, value_name = "N")]
    pub turn_tokens: Option<u32>,
    #[command(flatten)]
    pub models: Models,
}

#[derive(Args, Default)]
pub struct Models {
    /// A listed model or owner/repo/file.gguf, which is downloaded if need be, or a GGUF file
    #[arg(long, value_name = "NAME|PATH")]
    pub model: Option<String>,
    #[arg(long, value_name = "URL", help = SERVER_HELP)]
    pub server: Option<String>,
    /// Another model for one seat; can be repeated
    #[arg(long, value_name = "SEAT=MODEL", value_parser = seat_model)]
    pub seat_model: Vec<(String, String)>,
    /// The most tokens that a seat holds [default: 8192, or the model's if less]
    #[arg(long, value_name = "N")]
    pub context: Option<u32>,
}

fn seat_model(given: &str) -> Result<(String, String), &'static str> {
    let (seat, model) = given.split_once('=').ok_or("write it as SEAT=MODEL")?;
    Ok((seat.trim().to_owned(), model.to_owned()))
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    Markdown,
    Folder,
    Html,
    Json,
}

#[derive(Subcommand)]
pub enum ModelsCommand {
    /// List the catalogue's models and those on this computer, with how each would run here
    List,
    /// Download a model, or check and mend one that is installed
    Get {
        /// A catalogue name, owner/repo/file.gguf, or a checkpoint's owner/repo
        name: String,
    },
    /// Use a GGUF file or a folder of them in place, or install a pack or a checkpoint's folder
    Add {
        path: PathBuf,
        /// A Jinja chat template to use for this model from now on; PATH can then be a model's name too
        #[arg(long, value_name = "FILE")]
        template: Option<PathBuf>,
    },
    /// List the folders and files that you have added
    Folders,
    /// Stop listing an added folder or file; nothing is deleted
    Forget { path: PathBuf },
    /// Write a model and the helper models into a folder, for a computer that is never online
    Pack { name: String, folder: PathBuf },
    /// Measure a model's speed, and try whether it can be trusted as a judge
    Check {
        name: String,
        #[arg(long, value_name = "URL", help = SERVER_HELP)]
        server: Option<String>,
    },
    /// Delete a model that Conclave installed, or its paused download
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum ServersCommand {
    /// List the servers and their models
    List,
    /// Add a server, or ask it again for its models
    Add {
        url: String,
        /// Keep the key from CONCLAVE_SERVER_KEY, in a file that only you can read
        #[arg(long)]
        save_key: bool,
    },
    /// Forget a server and its key
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum PersonasCommand {
    /// List the personas
    List,
    /// List the built-in roles of a design debate
    Roles,
    /// Print a persona's file
    Show { persona: String },
    /// Suggest three who will differ on a question
    Suggest { question: String },
    /// Add a persona file, a reference.md or a character card (JSON, YAML, PNG or CHARX)
    Import { path: PathBuf },
    /// Check that a file could be imported
    Check { path: PathBuf },
    /// Start a persona of your own, and print its file's path
    New { name: String },
    /// Copy a persona, and print the copy's path
    Copy { persona: String },
    /// Open one of your personas in $VISUAL or $EDITOR, or print its path
    Edit { persona: String },
    /// Have a model draft a persona, and print its file's path
    Draft {
        name: String,
        description: String,
        #[arg(long, value_name = "NAME|PATH")]
        model: Option<String>,
        #[arg(long, value_name = "URL", help = SERVER_HELP)]
        server: Option<String>,
    },
    /// Have a persona answer a question. Nothing is stored
    Try {
        persona: String,
        question: String,
        #[arg(long, value_name = "NAME|PATH")]
        model: Option<String>,
        #[arg(long, value_name = "URL", help = SERVER_HELP)]
        server: Option<String>,
    },
    /// Remove one of your personas, with its shelf and its notes
    Remove {
        persona: String,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Subcommand)]
pub enum ShelfCommand {
    /// List the texts on a shelf
    List { persona: String },
    /// Put the text of a document, or of those in a folder, on a shelf
    Add { persona: String, file: PathBuf },
    /// Take a text off a shelf
    Remove { persona: String, title: String },
    /// Print a quotation in its place
    Open { persona: String, title: String, quote: String },
}

#[derive(Subcommand)]
pub enum MemoryCommand {
    /// List a persona's notes, with their numbers
    List { persona: String },
    /// Replace a note's text
    Edit { note: u32, text: String },
    /// Erase notes
    Erase {
        #[arg(required = true)]
        notes: Vec<u32>,
    },
}

#[derive(Subcommand)]
pub enum InspectCommand {
    /// Print a text's token ids as JSON; no special tokens are added or parsed
    Tokens { model: String, text_file: PathBuf },
    /// Write the logits after each id, as rows of little-endian f32
    Logits { model: String, ids: PathBuf, out: PathBuf },
    /// Print a file's text as the seats read it, and name what it leaves out
    Document { file: PathBuf },
    /// Say whether two English statements contradict each other, agree or are unrelated
    Pair { a: String, b: String },
    /// Render a JSON array of messages with a model's chat template, or a .jinja file
    Template { model: String, messages: PathBuf },
}
