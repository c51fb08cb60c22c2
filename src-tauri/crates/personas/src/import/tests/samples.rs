use super::super::read;
use super::{persona, section};

fn sample(path: &str) -> Vec<u8> {
    let data = std::env::var("CONCLAVE_TEST_DATA").expect("CONCLAVE_TEST_DATA");
    std::fs::read(std::path::Path::new(&data).join(path)).unwrap()
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_references_lose_nothing() {
    for (name, years, works) in [("Epictetus", (50, 135), 2), ("Hadot", (1922, 2010), 6)] {
        let file = sample(&format!("personas/{}/reference.md", name.to_lowercase()));
        let persona = persona(&file);
        let profile = &persona.profile;
        assert_eq!((persona.short_name(), profile.born.zip(profile.died)), (name, Some(years)));
        assert_eq!(
            (profile.periods.len(), profile.works.len(), persona.holds().len()),
            (3, works, 8)
        );
        let markdown = read(&file).unwrap().markdown;
        for line in String::from_utf8(file).unwrap().lines().filter(|line| !line.starts_with('#')) {
            assert!(markdown.contains(line.trim()), "{line}");
        }
    }
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_cards_are_read_with_their_portraits() {
    let picture = sample("cards/hypatia-v2.png");
    assert_eq!(persona(&picture), persona(sample("cards/hypatia-v2.json")));
    let imported = read(&picture).unwrap();
    assert!(!imported.markdown.contains("{{"));
    assert!(
        read(&imported.portrait.unwrap()).unwrap_err().to_string().contains("no character card")
    );
    let bailu = persona(sample("cards/bailu-v3.png"));
    assert_eq!((bailu.profile.name.as_str(), bailu.short_name()), ("白露", "露露"));
    assert!(section(&bailu, "Lore").contains("旧钟楼"));
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn real_short_cards_say_who_the_character_is() {
    for (file, who, left_out) in [
        ("cards/gloria-v2.png", "general personal assistant", "cup of joe"),
        ("failing/cards/dialogue-first.json", "harbour master, thrifty, distrusts debt.", "ferry"),
        ("failing/cards/inner-fields.json", "Tam is a retired judge", "waves"),
        ("failing/cards/macros.json", "Wren is a ", "Today"),
        ("failing/cards/nell.charx", "Nell keeps a lighthouse", "Hello"),
        ("failing/cards/ooba.yaml", "Pell is a gardener", "Hello"),
    ] {
        let file = sample(file);
        let persona = persona(&file);
        for told in [&persona.card, &persona.profile.line] {
            assert!(told.contains(who) && !told.contains(left_out), "{told}");
            assert!(told.ends_with('.'), "{told}");
        }
        let markdown = read(&file).unwrap().markdown;
        assert!(!markdown.contains("{{") && !markdown.contains("note to self"), "{markdown}");
    }
}
