use conclave_record::*;
use tempfile::TempDir;

use super::*;

fn open(folder: &TempDir) -> Store {
    Store::open(&folder.path().join("db")).unwrap()
}

fn create(store: &mut Store, id: &str, notes: Vec<Note>) -> Session {
    let seats = vec![SeatHeader { notes, ..SeatHeader::default() }];
    let header =
        Header { question: "'); DROP TABLE sessions; --".into(), seats, ..Header::default() };
    let session = Session { id: id.into(), title: "A title".into(), header, ..Session::default() };
    store.create(&session, &session.header).unwrap();
    session
}

fn turn(key: &str, prompt: &[&str]) -> Entry {
    let prompt = prompt.iter().map(|piece| piece.to_string()).collect();
    Entry {
        key: key.into(),
        body: Body::Turn(Box::new(Turn { text: "said".into(), prompt, ..Turn::default() })),
    }
}

#[test]
fn a_database_is_not_upgraded_while_an_earlier_version_has_it_open() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("db");
    let earlier = Connection::open(&path).unwrap();
    earlier.pragma_update(None, "journal_mode", "WAL").unwrap();
    earlier.execute_batch(include_str!("migrations/1-sessions.sql")).unwrap();
    earlier.pragma_update(None, "user_version", 1).unwrap();
    assert!(matches!(Store::open(&path), Err(Error::OpenInEarlier)));
    drop(earlier);
    assert!(number(&open(&folder), "PRAGMA user_version") > 1);
}

fn number(store: &Store, sql: &str) -> i64 {
    store.connection.query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn the_database_is_durable_and_erases_what_is_deleted() {
    let folder = TempDir::new().unwrap();
    let store = open(&folder);
    assert_eq!(number(&store, "SELECT journal_mode = 'wal' FROM pragma_journal_mode"), 1);
    assert_eq!(
        ["synchronous", "fullfsync", "secure_delete", "user_version"]
            .map(|name| number(&store, &format!("PRAGMA {name}"))),
        [2, 1, 1, 3]
    );
}

#[test]
fn a_log_comes_back_whole_and_keeps_each_segment_once() {
    let folder = TempDir::new().unwrap();
    let mut store = open(&folder);
    let session = create(&mut store, "s1", Vec::new());
    let entries =
        [turn("one", &["system", "first"]), turn("two", &["system", "first", "said", "second"])];
    for entry in &entries {
        store.append(&session, entry, &[]).unwrap();
    }
    assert!(store.append(&session, &turn("one", &["a step has one result"]), &[]).is_err());
    let store = open(&folder);
    assert_eq!(store.sessions().unwrap(), [session]);
    assert_eq!(store.entries("s1").unwrap(), entries);
    assert_eq!(number(&store, "SELECT count(*) FROM segments"), 4);
    assert!(store.sessions_starting_with("%").unwrap().is_empty());
}

#[test]
fn deleting_a_session_erases_what_was_remembered_from_it() {
    const SECRET: &str = "This person hides a zeppelin.";
    let folder = TempDir::new().unwrap();
    let mut store = open(&folder);
    let first = create(&mut store, "first", Vec::new());
    let finish = Entry {
        key: "finish".into(),
        body: Body::Finished { because: "done".into(), failed: false },
    };
    store.append(&first, &finish, &[("a".into(), SECRET.into())]).unwrap();
    assert_eq!(store.notes("a").unwrap()[0].text, SECRET);
    let second =
        create(&mut store, "second", vec![Note { session: "first".into(), text: SECRET.into() }]);
    store.append(&second, &turn("one", &[&format!("Notes: {SECRET} Go on.")]), &[]).unwrap();

    store.delete(&["first"]).unwrap();
    assert!(store.notes("a").unwrap().is_empty());
    assert_eq!(
        store.entries("second").unwrap(),
        [turn("one", &["Notes: ", "(erased)", " Go on."])]
    );
    for file in std::fs::read_dir(folder.path()).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("zeppelin"));
    }
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("db");
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(&path).unwrap();
    assert!(matches!(Store::open(&path), Err(Error::Newer(99))));
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

fn say(store: &mut Store, session: &Session, key: &str, text: &str, hidden: bool) {
    let place = Place { speaker: "A".into(), hidden, ..Default::default() };
    let turn = Turn { place, text: text.into(), ..Turn::default() };
    store.append(session, &Entry { key: key.into(), body: Body::Turn(turn.into()) }, &[]).unwrap();
}

#[test]
fn a_search_finds_words_as_people_type_them() {
    let folder = TempDir::new().unwrap();
    let mut store = open(&folder);
    let [first, second] = ["first", "second"].map(|id| create(&mut store, id, Vec::new()));
    say(&mut store, &first, "1", "The café keeps bees. 我的父亲病了。", false);
    say(&mut store, &first, "2", "A zeppelin.", true);
    say(&mut store, &second, "1", "Keeping a bee is NOT hard.", false);
    store.rename(&Session { title: "Honey".into(), ..second }).unwrap();
    let found = |words, filter| {
        let line = |(session, matches): (Session, Vec<Match>)| {
            format!("{}: {}", session.id, matches[0].parts.join("*"))
        };
        let found = store.search(words, filter, 9).unwrap();
        found.into_iter().map(line).collect::<Vec<_>>().join(" | ")
    };
    for (words, expected) in [
        (
            "BEE keep",
            "second: *Keeping* a *bee* is NOT hard. | first: The café *keeps* *bees*. 我的父亲病了。",
        ),
        ("\"keeps bees\"", "first: The café *keeps bees*. 我的父亲病了。"),
        ("cafe 父亲", "first: The *café* keeps bees. 我的*父亲*病了。"),
        ("NOT ha", "second: Keeping a bee is *NOT* *hard*."),
        ("honey", "second: *Honey*\n'); DROP TABLE sessions; --"),
        ("zeppelin", ""),
        ("\" * ( text:bee OR ^ \0", ""),
        ("🐝", ""),
    ] {
        assert_eq!(found(words, Filter::default()), expected, "{words}");
    }
    assert!(
        found("title", Filter { kind: Some(Kind::Encounter), states: &[Status::Paused] })
            .starts_with("first")
    );
    assert_eq!(found("bee", Filter { kind: Some(Kind::Review), states: &[] }), "");
    assert_eq!(store.page(Filter::default(), 1).unwrap()[0].id, "second");
    assert!(store.page(Filter { kind: None, states: &[Status::Complete] }, 9).unwrap().is_empty());
}

#[test]
fn no_word_of_a_deleted_session_stays_among_those_of_others() {
    let folder = TempDir::new().unwrap();
    let (mut store, other_process) = (open(&folder), open(&folder));
    let sessions = ["gone", "kept"].map(|id| create(&mut store, id, Vec::new()));
    for turn in 0..60 {
        for (session, word) in sessions.iter().zip(["zqx", "plain"]) {
            let words: Vec<_> = (0..40).map(|at| format!("{at}{word}{turn}")).collect();
            say(&mut store, session, &turn.to_string(), &words.join(" "), false);
        }
    }
    store.tell("gone", &Word::Say { text: "zqx".into() }, false).unwrap();
    let branch = Session { id: "branch".into(), ..sessions[0].clone() };
    store.create_branch(&branch, &branch.header, "gone", &[turn("shared", &["a prompt"])]).unwrap();
    store.delete(&["gone"]).unwrap();
    for file in std::fs::read_dir(folder.path()).unwrap() {
        let path = file.unwrap().path();
        assert!(
            !String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains("zqx"),
            "{path:?}"
        );
    }
    assert_eq!(other_process.search("3plain7", Filter::default(), 9).unwrap().len(), 1);
    assert_eq!(other_process.entries("branch").unwrap(), [turn("shared", &["a prompt"])]);
}
