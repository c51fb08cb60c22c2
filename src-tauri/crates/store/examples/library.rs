//! Times opening and searching a library of 10,000 sessions beside one of 1,000, interleaved.
//! `cargo run --release --workspace --example library`

use std::{path::Path, time::Instant};

use conclave_record::{Body, Entry, Header, Kind, Place, SeatHeader, Session, Status, Turn};
use conclave_store::{Filter, Store};

const PERSONA: &str = include_str!("../../../../personas/philosophers/epictetus.md");
const TURNS: usize = 15;
const TURN_WORDS: usize = 50;
const PAGE: usize = 51;
const RUNS: usize = 31;

/// Words whose frequencies fall as in prose: `w1` is in nearly every turn, and `w30000` is rare.
fn words(state: &mut u64) -> String {
    let word = |_| {
        *state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        format!("w{} ", 50_000f64.powf((*state >> 11) as f64 / (1u64 << 53) as f64) as u32)
    };
    (0..TURN_WORDS).map(word).collect()
}

fn fill(path: &Path, count: usize) -> conclave_store::Result<()> {
    let (mut store, mut random) = (Store::open(path)?, 7);
    for number in 0..count {
        let kind = [Kind::Encounter, Kind::Motion, Kind::Debate, Kind::Review][number % 4];
        let question = format!("{} only{number}", words(&mut random));
        let session = Session {
            id: format!("{number:010x}"),
            title: question.clone(),
            status: Status::Complete,
            header: Header {
                kind,
                question,
                seats: vec![SeatHeader::default(); 3],
                ..Header::default()
            },
            ..Session::default()
        };
        let mut setup = serde_json::to_value(&session.header)?;
        setup["personas"] = [PERSONA; 3].as_slice().into();
        let turn = |order| {
            let place = Place { order: order as u32, ..Place::default() };
            let turn = Turn { place, text: words(&mut random), ..Turn::default() };
            Entry { key: format!("{order}"), body: Body::Turn(turn.into()) }
        };
        store.create_branch(&session, &setup, "", &(0..TURNS).map(turn).collect::<Vec<_>>())?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::TempDir::new()?;
    let paths = [folder.path().join("small"), folder.path().join("large")];
    fill(&paths[0], 1_000)?;
    fill(&paths[1], 10_000)?;
    let (all, reviews) =
        (Filter::default(), Filter { kind: Some(Kind::Review), states: &[Status::Complete] });
    println!("{:36} {:>9} {:>9}  ratio", "open the database, then", "1,000", "10,000");
    for (name, words, filter) in [
        ("the first page", "", all),
        ("the first page of one kind", "", reviews),
        ("search a common word", "w1", all),
        ("search an uncommon word", "w900", all),
        ("search two words in one kind", "w5 w40", reviews),
        ("search a word of one session", "only17", all),
        ("search a word that is nowhere", "zeppelin", all),
    ] {
        let mut times = [Vec::new(), Vec::new()];
        for (path, at) in paths.iter().zip(0..).cycle().take(2 * RUNS) {
            let began = Instant::now();
            let store = Store::open(path)?;
            match words {
                "" => drop(store.page(filter, PAGE)?),
                words => drop(store.search(words, filter, PAGE)?),
            }
            times[at].push(began.elapsed().as_secs_f64() * 1000.0);
        }
        let [small, large] =
            times.map(|mut times| *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1);
        println!("{name:36} {small:6.1} ms {large:6.1} ms  {:.2}", large / small);
    }
    let began = Instant::now();
    Store::open(&paths[1])?.delete(&[format!("{:010x}", 17)])?;
    let megabytes = std::fs::metadata(&paths[1])?.len() / 1_000_000;
    println!("deleting one of 10,000, from {megabytes} MB: {:.1} s", began.elapsed().as_secs_f64());
    Ok(())
}
