//! The casts and roles that Conclave ships, and a real cast of a user's.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Cast;
use crate::Persona;
use conclave_text as text;

pub fn personas(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../personas").join(folder)
}

pub fn files(folder: &Path) -> Vec<(String, String)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| {
            (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
        })
        .collect()
}

fn phrases(text: &str, length: usize) -> HashSet<String> {
    text::words(text).windows(length).map(|words| words.join(" ")).collect()
}

#[test]
fn each_cast_has_one_adversary_and_voices_of_their_own() {
    for name in ["software", "paper", "business", "prose"] {
        let mut cast = Cast::parse(&files(&personas("casts").join(name))).unwrap();
        let adversaries: Vec<_> =
            (0..cast.voices.len()).filter(|&at| cast.voices[at].adversary).collect();
        assert_eq!((cast.voices.len(), cast.tensions.len(), cast.tensions[0].a), (5, 4, None));
        assert_eq!(adversaries, [cast.tensions[0].b], "{name}");
        cast.add_adversary();
        for (at, voice) in cast.voices.iter().enumerate() {
            assert_eq!(voice.profile.split("\n\n").count(), 8, "{}", voice.name);
            assert!((3..=4).contains(&voice.questions.len()), "{}", voice.name);
            assert!(voice.queries.len() >= 3 && voice.online.is_empty(), "{}", voice.name);
            // Every voice sees the tensions, so words from a profile there would break blindness.
            for tension in &cast.tensions {
                let shared = &phrases(&tension.why, 3) & &phrases(&voice.profile, 3);
                assert!(shared.is_empty(), "{}: {shared:?}", voice.name);
            }
            for other in &cast.voices[..at] {
                let overlap = text::overlap(&text::stems(&voice.lens), &text::stems(&other.lens));
                assert!(overlap < 0.3, "{} {}", voice.name, other.name);
            }
        }
    }
}

#[test]
fn each_role_is_a_persona_that_a_small_model_can_follow() {
    let roles = files(&personas("roles"));
    assert_eq!(roles.len(), 7);
    for (file, source) in roles {
        let role = Persona::parse(&file, &source).unwrap();
        assert!((50..=70).contains(&text::words(&role.card).len()), "{file}");
        assert!(!role.card.contains(&role.profile.name), "{file}");
        assert_eq!(role.holds().len(), 5, "{file}");
    }
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn a_real_cast_is_read_as_it_is() {
    let data = std::env::var("CONCLAVE_TEST_DATA").expect("CONCLAVE_TEST_DATA");
    let cast = Cast::parse(&files(&Path::new(&data).join("casts/jiffies-css"))).unwrap();
    let counts: Vec<_> = cast
        .voices
        .iter()
        .map(|voice| (voice.questions.len(), voice.queries.len(), voice.adversary))
        .collect();
    let expected =
        [(3, 4, false), (3, 4, false), (4, 3, false), (4, 5, true), (4, 5, false), (4, 3, false)];
    assert_eq!(counts, expected);
    assert_eq!((cast.tensions.len(), cast.tensions[0].a, cast.tensions[0].b), (9, None, 3));
    for voice in &cast.voices {
        assert!(!voice.profile.contains(".md"), "{}", voice.id);
        assert!(!voice.profile.contains(['*', '`']), "{}", voice.id);
        assert!(voice.online.contains(&"research:public".to_owned()), "{}", voice.id);
    }
    assert!(!cast.claims.unwrap().starts_with(['#', '>']));
}
