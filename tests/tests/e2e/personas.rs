use conclave_tests::*;

#[test]
fn a_persona_can_be_copied_edited_drafted_and_removed() {
    let home = Home::with_model();
    let path = home.stdout(&["personas", "copy", "Kant"]);
    assert_eq!(home.output(&["personas", "edit", "kant"]).status.code(), Some(2));
    std::fs::write(path.trim(), "---\nname: Ada\nborn: soon\n---\nShe counts.").unwrap();
    let listed = home.json(&["personas", "list"]);
    assert!(
        listed[16]["id"] == "kant-2" && listed[16]["problem"].as_str().unwrap().contains("line 3"),
        "{listed}"
    );
    home.stdout(&["personas", "remove", "kant-2", "--yes"]);

    let drafted = home.json(&[
        "personas",
        "draft",
        "Captain Vale",
        "A retired sea captain who distrusts plans.",
    ]);
    assert_eq!(drafted["id"], "captain-vale");
    assert!(
        home.stdout(&["personas", "show", "captain vale"])
            .contains("## Card\n\nYou are Captain Vale,")
    );
    assert_eq!(home.json(&["personas", "suggest", QUESTION]).as_array().unwrap().len(), 3);
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn the_files_that_people_have_are_imported() {
    let (home, data) = (Home::empty(), std::env::var("CONCLAVE_TEST_DATA").unwrap());
    for (file, portrait) in [
        ("personas/hadot", false),
        ("personas/epictetus/reference.md", false),
        ("cards/hypatia-v2.json", false),
        ("cards/hypatia-v2.png", true),
        ("cards/bailu-v3.png", true),
    ] {
        let persona = home.json(&["personas", "import", &format!("{data}/{file}")]);
        assert!(
            persona["problem"].is_null() && persona["has_portrait"] == portrait,
            "{file}: {persona}"
        );
    }
    assert_eq!(home.json(&["personas", "list"]).as_array().unwrap().len(), 21);
    let added = home.json(&[
        "shelf",
        "add",
        "epictetus",
        &format!("{data}/texts/epictetus-enchiridion-45109.txt"),
    ]);
    assert!(added["title"].as_str().unwrap().contains("Enchiridion"));
}
