//! Jinja as transformers sets it up for chat templates, with bounds on time and memory.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, Write},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use conclave_kernels::Ration;
use minijinja::{
    Environment, Error, ErrorKind, Value,
    syntax::SyntaxConfig,
    value::{Kwargs, ValueKind},
};

pub const HALTED: &str = "it takes too much time or memory";
const NAME: &str = "chat";
/// Enough for a thousand messages. It pays for memory too, at about 64 bytes each.
const FUEL: u64 = 200_000;
const MOST_SOURCE_BYTES: usize = 1 << 16;
/// Folding constants takes time by the square of an expression's operators. Real templates have
/// a few hundred in all.
const MOST_OPERATORS: usize = 2_000;
/// Fuel does not pay for walking a value whose parts are shared, as hashing `[a, a]` does, so such
/// a value can double in cost at each step. A real template needs about a millisecond.
const RATION: Ration =
    Ration { bytes: 40 << 20, stack_bytes: 96 << 20, time: Duration::from_millis(700) };
/// Each halt loses the memory of a thread. A second try allows for a computer that stalled.
const MOST_HALTS: usize = 2;
const MOST_OUTPUT_BYTES: usize = 8 << 20;
const MOST_JSON_DEPTH: usize = 64;
/// A fixed date keeps prompts, and so runs and cached prefixes, the same from day to day.
const TODAY: jiff::civil::DateTime = jiff::civil::datetime(2025, 1, 1, 0, 0, 0, 0);

/// A digest of the source for every time that a template was halted.
static HALTS: Mutex<Vec<u64>> = Mutex::new(Vec::new());

pub struct Compiled {
    environment: Arc<Environment<'static>>,
    digest: u64,
}

impl Compiled {
    pub fn new(source: &str) -> crate::Result<Self> {
        let too_large = |cause| Err(crate::Error::Template(cause));
        if source.len() > MOST_SOURCE_BYTES {
            return too_large(format!("it is {} bytes long", source.len()));
        }
        if let count @ MOST_OPERATORS.. = operators(source) {
            return too_large(format!("it has {count} operators"));
        }
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        let (digest, source) = (hasher.finish(), source.to_owned());
        Ok(Self { environment: sandboxed(digest, move || compile(&source))?.into(), digest })
    }

    pub fn render(&self, values: Value) -> crate::Result<String> {
        let environment = self.environment.clone();
        sandboxed(self.digest, move || {
            let mut output = Capped::default();
            environment.get_template(NAME)?.render_captured_to(values, &mut output)?;
            Ok(output.into_text())
        })
    }
}

fn sandboxed<T: Send + 'static>(
    digest: u64,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> crate::Result<T> {
    let halts = || HALTS.lock().unwrap_or_else(PoisonError::into_inner);
    if halts().iter().filter(|&&halted| halted == digest).count() < MOST_HALTS {
        match RATION.run(|| work().map_err(|cause| cause.to_string())) {
            Ok(Some(outcome)) => return outcome.map_err(crate::Error::Template),
            Ok(None) => halts().push(digest),
            Err(cause) => return Err(crate::Error::Template(cause.to_string())),
        }
    }
    Err(crate::Error::Template(HALTED.into()))
}

/// An estimate, which spares the ration its slowest case. Text and strings are counted too, since
/// only a parser could tell them from code, but the marks of a tag are not.
fn operators(source: &str) -> usize {
    let marks = source.bytes().filter(|byte| b"+-*/%~".contains(byte)).count();
    let of_tags = ["{%", "%}", "{%-", "-%}", "{{-", "-}}"].map(|mark| source.matches(mark).count());
    let words = source.split(|c: char| !c.is_ascii_alphabetic());
    let joins = words.filter(|word| matches!(*word, "and" | "or")).count();
    (marks + joins).saturating_sub(of_tags.iter().sum())
}

fn compile(source: &str) -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_fuel(Some(FUEL));
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.add_filter("tojson", to_json);
    // minijinja would loop over none, and templates ask this before they count their tools.
    environment.add_test("iterable", |value: &Value| !value.is_none() && value.try_iter().is_ok());
    environment.add_function("raise_exception", |message: String| Err::<(), _>(invalid(message)));
    environment.add_function("strftime_now", |format: &str| match format.len() {
        ..=256 => jiff::fmt::strtime::format(format, TODAY).map_err(invalid),
        _ => Err(invalid("its date format is too long")),
    });
    environment.add_template_owned(NAME, without_generation_tags(source))?;
    Ok(environment)
}

fn invalid(cause: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidOperation, cause.to_string())
}

/// `{% generation %}` marks replies for training. Like an empty `with`, it only makes a scope.
fn without_generation_tags(source: &str) -> String {
    let tags = source.split_inclusive("{%").enumerate().map(|(index, tag)| {
        let statement = tag.split_once("%}").filter(|_| index > 0).map(|(inside, _)| inside);
        match statement.map(|inside| inside.trim_matches(['-', '+']).trim()) {
            Some("generation" | "endgeneration") => tag.replacen("generation", "with", 1),
            _ => tag.to_owned(),
        }
    });
    tags.collect()
}

/// Python's `json.dumps`. minijinja's own filter escapes HTML.
fn to_json(value: &Value, options: Kwargs) -> Result<String, Error> {
    if options.get::<Option<bool>>("ensure_ascii")? == Some(true) {
        return Err(invalid("ensure_ascii is not supported"));
    }
    let indent: Option<usize> = options.get("indent")?;
    let usual = [if indent.is_some() { "," } else { ", " }, ": "].map(String::from);
    let separators = options.get::<Option<Vec<String>>>("separators")?;
    let separators = separators.map_or(Ok(usual), TryInto::try_into);
    let [comma, colon] = separators.map_err(|_| invalid("separators must be two"))?;
    let sorted = options.get::<Option<bool>>("sort_keys")? == Some(true);
    options.assert_all_used()?;
    let mut json = Json { out: Capped::default(), indent, comma, colon, sorted };
    json.value(value, 0).map_err(invalid)?;
    Ok(json.out.into_text())
}

struct Json {
    out: Capped,
    indent: Option<usize>,
    comma: String,
    colon: String,
    sorted: bool,
}

impl Json {
    fn value(&mut self, value: &Value, depth: usize) -> io::Result<()> {
        let is_map = match value.kind() {
            _ if depth > MOST_JSON_DEPTH => return Err(io::Error::other("it nests without end")),
            ValueKind::Map => true,
            ValueKind::Seq | ValueKind::Iterable => false,
            _ => return Ok(serde_json::to_writer(&mut self.out, value)?),
        };
        // A repeated list is not in memory, and may be too long for it. A map's keys are there.
        let mut items = value.try_iter().map_err(io::Error::other)?;
        if is_map && self.sorted {
            let mut keys: Vec<_> = items.collect();
            keys.sort();
            items = Value::from(keys).try_iter().map_err(io::Error::other)?;
        }
        let mut empty = true;
        self.out.write_all(if is_map { b"{" } else { b"[" })?;
        for item in items {
            if !std::mem::take(&mut empty) {
                self.out.write_all(self.comma.as_bytes())?;
            }
            self.new_line(depth + 1)?;
            if is_map {
                serde_json::to_writer(&mut self.out, &item.to_string())?;
                self.out.write_all(self.colon.as_bytes())?;
                self.value(&value.get_item(&item).map_err(io::Error::other)?, depth + 1)?;
            } else {
                self.value(&item, depth + 1)?;
            }
        }
        if !empty {
            self.new_line(depth)?;
        }
        self.out.write_all(if is_map { b"}" } else { b"]" })
    }

    fn new_line(&mut self, depth: usize) -> io::Result<()> {
        let Some(indent) = self.indent else { return Ok(()) };
        self.out.write_all(b"\n")?;
        (0..indent.saturating_mul(depth)).try_for_each(|_| self.out.write_all(b" "))
    }
}

#[derive(Default)]
struct Capped(Vec<u8>);

impl Capped {
    fn into_text(self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MOST_OUTPUT_BYTES {
            return Err(io::Error::other("it writes without end"));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
