//! Times reading and indexing a folder and each kind of document, at the usual size and at ten
//! times that, each in a process of its own.
//!
//! `cargo run --release --workspace --example index`

mod documents;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use conclave_sources::{Shelf, gather};

const FOLDER_BYTES: usize = 2_000_000;
/// Of eleven words each, which is a hundred pages.
const LINES: usize = 4_000;
const FILE_BYTES: usize = 20_000;
const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(folder) = env::args_os().nth(1) {
        return measure(folder.as_ref());
    }
    println!(
        "the best of {RUNS}: seconds and MB at the peak, the same at ten times the size, and the ratios"
    );
    compare("folder", |folder, times| generate(folder, times * FOLDER_BYTES / FILE_BYTES))?;
    for kind in documents::KINDS {
        compare(kind, |folder, times| {
            let mut seed = 1;
            let line = |_| format!("The {} notes.", [(); 9].map(|()| word(&mut seed)).join(" "));
            let lines: Vec<_> = (0..times * LINES).map(line).collect();
            fs::write(folder.join(format!("a.{kind}")), documents::document(kind, &lines))
        })?;
    }
    Ok(())
}

/// `fill` writes the usual amount into a folder, so many times over.
fn compare(
    name: &str,
    fill: impl Fn(&Path, usize) -> std::io::Result<()>,
) -> Result<(), Box<dyn Error>> {
    let mut figures = [[f64::NAN; 2]; 2];
    for (times, best) in [1, 10].into_iter().zip(&mut figures) {
        let folder = tempfile::tempdir()?;
        fill(folder.path(), times)?;
        for _ in 0..RUNS {
            let child = Command::new(env::current_exe()?).arg(folder.path()).output()?;
            if !child.status.success() {
                return Err(String::from_utf8_lossy(&child.stderr).into());
            }
            for (best, figure) in best.iter_mut().zip(String::from_utf8(child.stdout)?.lines()) {
                *best = best.min(figure.parse()?);
            }
        }
    }
    let [[seconds, memory], [longer, more]] = figures;
    let (slower, larger) = (longer / seconds, more / memory);
    println!(
        "| {name} | {seconds:.2} | {memory:.0} | {longer:.2} | {more:.0} | {slower:.1} | {larger:.1} |"
    );
    Ok(())
}

/// Prints the seconds, then the peak memory in MB, which only Linux tells.
fn measure(folder: &Path) -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let gathered = gather(&[folder.into()])?;
    assert_eq!(gathered.skipped, []);
    let shelf = Shelf::new(gathered.documents);
    println!("{}", start.elapsed().as_secs_f64());
    assert!(!shelf.search("notes", 1).is_empty());
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    println!("{}", peak.map_or(Ok(f64::NAN), |peak| peak.trim().parse())? * 1024.0 / 1e6);
    Ok(())
}

/// Prose, code, data and HTML in nested folders.
fn generate(folder: &Path, files: usize) -> std::io::Result<()> {
    let mut seed = 1;
    for file in 0..files {
        let ending = ["md", "rs", "csv", "html"][file % 4];
        let mut text = String::new();
        while text.len() < FILE_BYTES {
            let [a, b, c, d, e, f] = [(); 6].map(|()| word(&mut seed));
            text += &match ending {
                "md" => {
                    format!("The {a} {b} of {c} is {d}, and {e} {f}.{}", "\n".repeat(a.len() % 3))
                }
                "rs" => format!("    let {a}_{b} = {c}.{d}({e}, {f});\n"),
                "csv" => format!("{},{a},{b} {c},{d},{e} {f}\n", seed % 100_000),
                _ => format!("<p>A {a} {b} with <b>{c}</b> {d} in {e} {f}.</p>\n"),
            };
        }
        let folder = folder.join(format!("{}/{}", file % 7, file % 11));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("notes-{file}.{ending}")), text)?;
    }
    Ok(())
}

/// One of a million, by Zipf's law, so that the vocabulary grows with the text as a real one does.
fn word(seed: &mut u64) -> String {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    let mut rank = 1e6_f64.powf((*seed >> 11) as f64 / (1_u64 << 53) as f64) as usize;
    let mut word = String::new();
    while rank > 0 {
        word.extend([b"bdfgklmnprst"[rank % 12], b"aeiou"[rank / 12 % 5]].map(char::from));
        rank /= 60;
    }
    word
}
