//! Editing a cast in a form.

use proptest::prelude::*;

use super::shipped::{files, personas};
use crate::{Cast, CastForm, Tension, VoiceField, VoiceForm};

fn software() -> Vec<(String, String)> {
    let mut files = files(&personas("casts/software"));
    files.sort();
    files
}

fn text_of<'a>(files: &'a [(String, String)], name: &str) -> &'a str {
    &files.iter().find(|file| file.0 == name).unwrap().1
}

#[test]
fn a_change_to_one_voice_leaves_every_other_line_as_it_was() {
    let files = software();
    let mut form = CastForm::read(&files).unwrap();
    assert_eq!(form.write(&files).unwrap(), files);
    form.voices[3].fields[7].text = "Patient.".into();
    let patient = |(name, text): &(String, String)| {
        (name.clone(), text.replace("Hopeful, but quick to give up.", "Patient."))
    };
    assert_eq!(form.write(&files).unwrap(), files.iter().map(patient).collect::<Vec<_>>());
}

#[test]
fn voices_are_renamed_added_and_removed_with_their_tensions() {
    let files = software();
    let mut form = CastForm::read(&files).unwrap();
    let fields = vec![VoiceField { label: "Review lens".into(), text: "You count.".into() }];
    form.voices[1] = VoiceForm {
        file: None,
        name: "Characters".into(),
        role: "".into(),
        adversary: true,
        fields,
    };
    (form.voices[2].name, form.voices[4].adversary) = ("Dr. Guard".into(), false);
    form.tensions[0] = Tension { a: None, b: 1, why: "Why at all?".into() };
    let written = form.write(&files).unwrap();
    assert!(written.iter().all(|file| file.0 != "operator.md"));
    let cast = Cast::parse(&written).unwrap();
    let voices: Vec<_> = cast.voices.iter().map(|voice| (&*voice.name, voice.adversary)).collect();
    assert_eq!(voices[1..3], [("Characters", true), ("Dr. Guard", false)]);
    assert_eq!((voices[4], &*cast.voices[1].lens), (("Skeptic", false), "You count."));
    assert_eq!(cast.tensions, form.tensions);
}

#[test]
fn a_switch_and_a_list_outlast_later_edits() {
    let mut files = software();
    for stance in ["Mild.", "Milder."] {
        let mut form = CastForm::read(&files).unwrap();
        if stance == "Mild." {
            form.voices[4].adversary = false;
            form.voices[4].fields[6].text = "Show me the budget.\nName the owner.".into();
        }
        form.voices[4].fields[7].text = stance.into();
        files = form.write(&files).unwrap();
        let voice = Cast::parse(&files).unwrap().voices.remove(4);
        assert_eq!((voice.adversary, voice.questions.len()), (false, 2));
    }
}

#[test]
fn what_the_form_has_no_field_for_stays_in_a_comment() {
    let files = [
        (
            "characters.md",
            "| Name | Role | Mood | File |\n|-|-|-|-|\n| Ada | Auditor | grim | ada.md |\n| Ben | Builder | | ben.md |",
        ),
        ("ada.md", "<!-- after my aunt -->\n## Lens\nYou [count](https://example.org/sums)."),
        ("ben.md", "You build."),
    ];
    let mut files: Vec<_> = files.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
    for name in ["Ida", "Eva"] {
        let mut form = CastForm::read(&files).unwrap();
        form.voices[0].name = name.into();
        files = form.write(&files).unwrap();
        assert_eq!(CastForm::read(&files).unwrap(), form);
    }
    for (file, kept) in [("characters.md", "grim"), ("ada.md", "my aunt"), ("ada.md", "org/sums")] {
        assert_eq!(text_of(&files, file).matches(kept).count(), 1, "{files:?}");
    }
}

proptest! {
    #![proptest_config(conclave_testing::seeded(200))]
    #[test]
    fn typed_marks_stay_text(typed in "[*_`<>#\\[\\]&\\\\]?a( |b|\\* |_|`|<!--|<i>|\\[|\\]|&lt;|\\\\|#){0,6}z") {
        let files = software();
        let mut form = CastForm::read(&files).unwrap();
        let typed = conclave_text::one_line(&typed);
        form.title.clone_from(&typed);
        form.about.clone_from(&typed);
        form.voices[0].role.clone_from(&typed);
        form.voices[0].fields[0].text.clone_from(&typed);
        form.tensions[1].why = typed;
        prop_assert_eq!(CastForm::read(&form.write(&files).unwrap()).unwrap(), form);
    }
}
