use conclave_tests::*;

#[test]
fn bad_input_gets_one_clear_message_and_leaves_nothing_behind() {
    let (home, model) = (Home::empty(), model_file());
    home.write("cut.gguf", &std::fs::read(&model).unwrap()[..30_000_000]);
    home.write("page.gguf", "<html>");
    let on = |model: &'static str| vec!["encounter", QUESTION, "--with", THREE, "--model", model];
    let with = |more: &[&'static str]| [&on(MODEL)[..], more].concat();
    let cramped = ["--model", model.to_str().unwrap(), "--context", "300"];
    let absent = if cfg!(target_os = "macos") { "cuda" } else { "metal" };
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
        (with(&["--device", absent]), "Use --device cpu"),
        ([["encounter", QUESTION, "--with", THREE], cramped].concat(), "the context holds 300"),
        (vec!["resume", "f00"], "there is no session"),
        (vec!["shelf", "add", "kant", "cut.gguf"], "cannot read cut.gguf"),
    ] {
        let message = home.refusal(&args);
        // A question is screened before its prompts are sized, and so the model says that it loads.
        let lines = 1 + usize::from(args.contains(&"--context"));
        assert!(message.contains(expected), "{args:?}: {message}");
        assert_eq!(message.lines().count(), lines, "{args:?}: {message}");
        assert!(!home.data().exists(), "{args:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_damaged_model_is_refused_within_200_mb() {
    let (home, model) = (Home::empty(), std::fs::read(model_file()).unwrap());
    home.write("ids", "[1]");
    let after = |text: &str| {
        model.windows(text.len()).position(|bytes| bytes == text.as_bytes()).unwrap() + text.len()
    };
    let (huge, large) = (u64::MAX.to_le_bytes(), u64::from(u32::MAX - 31).to_le_bytes());
    // The whole of the template is overwritten, with spaces where there is room left.
    let length = after("tokenizer.chat_template") + 4;
    let template = |source: &str| {
        let room = u64::from_le_bytes(*model[length..].first_chunk().unwrap()) as usize;
        (length + 8, format!("{source:room$}").into_bytes())
    };
    let looping = |body: &str| {
        let loops =
            "{% set n = namespace(x='x') %}{% for a in range(9999) %}{% for b in range(9999) %}";
        template(&[loops, body, "{% endfor %}{% endfor %}"].concat())
    };
    for ((at, bytes), expected) in [
        ((8, huge.to_vec()), "tensors"),
        ((16, huge.to_vec()), "settings"),
        ((24, large.to_vec()), "bytes in one text"),
        ((after("tokenizer.ggml.tokens") + 8, large.to_vec()), "items in a list"),
        (
            (after("general.file_type") - 9, b"alignment\x04\0\0\0\0\0\0\0".to_vec()),
            "alignment is 0",
        ),
        ((after("token_embd.weight") + 4, [large, large].concat()), "impossible shape"),
        (looping(""), "fuel"),
        (looping("{% set n.x = n.x ~ n.x %}"), "fuel"),
        (looping("{% set n.x = [n.x] %}"), "chat template"),
        (looping("{% set n.x = [n.x, n.x] | tojson %}"), "chat template"),
        (looping("{% set n.x = [n.x, n.x] %}{% set m = {n.x: 1, 2: 3} %}"), "time or memory"),
        (template("{{ ([0] * 99999999) | tojson }}"), "chat template"),
    ] {
        home.write("bad.gguf", [&model[..at], &bytes, &model[at + bytes.len()..]].concat());
        let mut limited = home.program("prlimit");
        limited.arg("--data=200000000").arg(binary("conclave"));
        let output =
            limited.args(["inspect", "logits", "bad.gguf", "ids", "out"]).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{expected}: {}", stderr(&output));
        assert_contains(&stderr(&output), expected);
    }
}
