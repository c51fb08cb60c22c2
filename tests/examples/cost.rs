//! Conclave's own processor time for a call to a model, in a usual session of each kind and in a long
//! one. The model is a server that answers at once. It needs Linux, and `script` for a terminal.
//!
//!     cargo build --release --workspace --bins --example cost && target/release/examples/cost

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use conclave_tests::{
    Home, QUESTION, THREE, binary,
    server::{Answer, Mock},
};

const REPEATS: usize = 5;

/// Of the processes that this one has waited for, in milliseconds.
fn processor_time() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let ticks = stat.rsplit(") ").next().unwrap().split(' ').skip(13).take(2);
    ticks.map(|ticks| 10.0 * ticks.parse::<f64>().unwrap()).sum()
}

/// Writes the files for a session of a kind and a size, and gives its arguments.
fn prepare(home: &Home, kind: &str, size: usize) -> String {
    match kind {
        "encounter" => {
            format!("encounter '{QUESTION}' --with {THREE} --no-questions --rounds {size}")
        }
        "motion" => format!("motion 'My father should move' --rounds {size}"),
        "dialogue" => format!("talk '{QUESTION}' --with epictetus"),
        "debate" => {
            home.write(
                "shop/problem.md",
                "A shop.\n- It must keep orders\n- It should be quick\n- It should be cheap",
            );
            let config =
                format!("{{debate: {{rounds: {size}, terminationCondition: {{type: 'fixed'}}}}}}");
            home.write("shop/debate-config.json", config);
            "debate shop --no-questions".into()
        }
        _ => {
            let sentence =
                |n| format!("Depot {n} holds {} crates of part {} for the winter. ", n * 7, n % 89);
            let paragraph =
                |n: usize| (8 * n..8 * n + 8).map(sentence).collect::<String>() + "\n\n";
            home.write("work.md", &(0..size * 3).map(paragraph).collect::<String>()[..size * 1000]);
            "review work.md --no-questions".into()
        }
    }
}

/// The processor time and the calls of one session. If it is `cut`, the server refuses its first turn.
fn run(kind: &str, size: usize, cut: bool) -> [f64; 2] {
    let (home, mock) = (Home::empty(), Mock::new("someone"));
    mock.answer(move |seen| match seen.obeyed() {
        _ if cut && seen.is_turn() => Answer::Refuses(401, "".into(), "no".into()),
        // Or the moderator would close it early, for having left the user's situation.
        Answer::Says(text) if !seen.is_choice() => {
            Answer::Says(text.replacen(" w", " father w", 1))
        }
        answer => answer,
    });
    let (conclave, arguments) = (binary("conclave"), prepare(&home, kind, size));
    let command =
        format!("'{}' {arguments} --seed 1 --server {} --model big", conclave.display(), mock.url);
    let (before, mut terminal) = (processor_time(), home.program("script"));
    terminal.args(["-qefc", &command, "/dev/null"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = terminal.spawn().unwrap();
    let (mut keys, screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let prompts =
        BufReader::new(screen).split(b'>').map(Result::unwrap).filter(|text| text.ends_with(b"\n"));
    for (line, _) in prompts.enumerate() {
        let words =
            if line < size { format!("My father wrote letter {line}.") } else { "/close".into() };
        let _unless_it_has_ended = writeln!(keys, "{words}");
    }
    assert_eq!(child.wait().unwrap().success(), !cut, "{command}");
    [processor_time() - before, mock.seen().len() as f64]
}

/// Its calls, and the median time of one, without what it takes to start a session.
fn measure(kind: &str, size: usize, repeats: usize) -> (f64, f64) {
    let each = |_| {
        let ([time, calls], [start, first]) = (run(kind, size, false), run(kind, size, true));
        (calls - first, (time - start) / (calls - first))
    };
    let mut runs: Vec<_> = (0..repeats).map(each).collect();
    runs.sort_by(|a, b| a.1.total_cmp(&b.1));
    runs[repeats / 2]
}

fn main() {
    let wanted = std::env::args().nth(1);
    for (kind, unit, sizes) in [
        ("encounter", "rounds", &[3, 12][..]),
        ("motion", "rounds", &[3, 12]),
        ("dialogue", "lines", &[20, 200]),
        ("debate", "rounds", &[3, 30]),
        ("review", "kB", &[15, 150, 990]),
    ] {
        let mut usual = None;
        for &size in sizes.iter().filter(|_| wanted.as_ref().is_none_or(|wanted| wanted == kind)) {
            let (calls, ms) =
                measure(kind, size, if usual.is_none() || size < 20 { REPEATS } else { 1 });
            let ratio = ms / *usual.get_or_insert(ms);
            println!("{kind:9} {size:3} {unit:6} {calls:6} calls {ms:6.2} ms a call  {ratio:.2}");
        }
    }
}
