use conclave_tests::*;

#[test]
fn bad_input_gets_one_clear_message_and_leaves_nothing_behind() {
    let (home, model) = (Home::empty(), model_file());
    home.write("cut.gguf", &std::fs::read(&model).unwrap()[..30_000_000]);
    home.write("page.gguf", "<html>");
    let on = |model: &'static str| vec!["encounter", QUESTION, "--with", THREE, "--model", model];
    let with = |more: &[&'static str]| [&on(MODEL)[..], more].concat();
    for (args, expected) in [
        (vec!["encounter", QUESTION, "--with", "nietzche,kant"], "Did you mean nietzsche?"),
        (vec!["encounter", " ", "--with", THREE], "the question is empty"),
        (vec!["encounter", "What is justice?", "--with", THREE], "--about"),
        (vec!["encounter", QUESTION, "--with", "kant"], "conclave talk"),
        (on("missing.gguf"), "missing.gguf does not exist"),
        (on("cut.gguf"), "cut.gguf is truncated"),
        (on("page.gguf"), "is not a GGUF file"),
        (on("smollm2-36m"), "Did you mean smollm2-360m?"),
        (with(&["--format", "socratic"]), "does not fit 3 seats"),
        (with(&["--seat-model", "kant=smollm2-135m"]), "has no seat here"),
        (with(&["--passage", "none.txt"]), "cannot read none.txt"),
        (with(&["--device", "cuda"]), "CPU only"),
        (
            vec![
                "encounter",
                QUESTION,
                "--with",
                THREE,
                "--model",
                model.to_str().unwrap(),
                "--context",
                "300",
            ],
            "the context holds 300",
        ),
        (vec!["resume", "f00"], "there is no session"),
        (vec!["shelf", "add", "kant", "cut.gguf"], "cannot read cut.gguf"),
    ] {
        let output = home.output(&args);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(expected) && message.lines().count() == 1, "{args:?}: {message}");
        assert_eq!(
            (output.status.code(), output.stdout.len(), home.data().exists()),
            (Some(2), 0, false),
            "{args:?}"
        );
    }
}
