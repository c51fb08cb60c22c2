use conclave_tests::*;

#[test]
fn a_persona_can_be_copied_edited_drafted_and_removed() {
    let home = Home::with_model();
    let path = home.stdout(&["personas", "copy", "Kant"]);
    assert_eq!(home.output(&["personas", "edit", "kant"]).status.code(), Some(2));
    std::fs::write(path.trim(), "---\nname: Ada\nborn: soon\n---\nShe counts.").unwrap();
    let listed = home.json(&["personas", "list"]);
    assert_eq!(listed[16]["id"], "kant-2");
    assert_contains(string(&listed[16]["problem"]), "line 3");
    home.stdout(&["personas", "remove", "kant-2", "--yes"]);

    let about = "A retired sea captain who distrusts plans.";
    let drafted = home.json(&["personas", "draft", "Captain Vale", about]);
    assert_eq!(drafted["id"], "captain-vale");
    let shown = home.stdout(&["personas", "show", "captain vale"]);
    assert_contains(&shown, "## Card\n\nYou are Captain Vale,");
    let said = home.json(&["personas", "try", "captain vale", QUESTION]);
    assert!(string(&said).split(' ').count() > 5 && array(&home.json(&["list"])).is_empty());
    assert_eq!(array(&home.json(&["personas", "suggest", QUESTION])).len(), 3);
}

#[test]
#[ignore = "needs CONCLAVE_TEST_DATA"]
fn the_files_that_people_have_are_imported() {
    let home = Home::empty();
    for (file, portrait) in [
        ("personas/hadot", false),
        ("personas/epictetus/reference.md", false),
        ("cards/hypatia-v2.json", false),
        ("cards/hypatia-v2.png", true),
        ("cards/bailu-v3.png", true),
    ] {
        let persona = home.json(&["personas", "import", &data(file)]);
        assert!(persona["problem"].is_null(), "{file}: {persona}");
        assert_eq!(persona["has_portrait"], portrait, "{file}");
    }
    assert_eq!(array(&home.json(&["personas", "list"])).len(), 21);
    let text = data("texts/epictetus-enchiridion-45109.txt");
    let added = home.json(&["shelf", "add", "epictetus", &text]);
    assert!(string(&added["title"]).contains("Enchiridion"));
}
