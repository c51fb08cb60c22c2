//! Seats on a real llama-server, on loopback.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use conclave_tests::*;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _may_have_ended = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs CONCLAVE_LLAMA_SERVER to name the binary"]
fn it_goes_on_from_an_opening_keeps_to_a_pattern_and_wants_its_key() {
    let mut command = Command::new(std::env::var_os("CONCLAVE_LLAMA_SERVER").unwrap());
    command.arg("--model").arg(model_file()).args(["--alias", "small", "--api-key", "hush"]);
    command.args(["--host", "127.0.0.1", "--port", "0", "--ctx-size", "4096", "--threads", "1"]);
    let mut server = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines().map_while(Result::ok);
    let url = log.find_map(|line| Some(line.split_once("listening on ")?.1.trim().to_owned()));
    let url = url.expect("llama-server starts");
    std::thread::spawn(move || log.count());

    let home = Home::empty();
    let args = ["motion", "Tea is best", "--judge", "hume", "--rounds", "1", "--seed", "1"];
    let args = [&args[..], &["--turn-tokens", "12", "--server", &url, "--json"]].concat();
    let said = stderr(&home.output(&args));
    assert!(said.contains("wants a key (401)"), "{said}");

    let output = home.command(&args).env("CONCLAVE_SERVER_KEY", "hush").output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let session = home.latest();
    for turn in turns(&session) {
        let [prompt, text] = ["prompt", "text"].map(|field| string(&turn[field]));
        // The last message is the seat's own only if its turn has an opening.
        let opening = prompt.rsplit_once("\n\nassistant:\n").map_or("", |(_, last)| last);
        let opening = if opening.contains("\n\nuser:\n") { "" } else { opening };
        assert!(text.starts_with(opening) && text.len() > opening.len(), "{text}");
        assert_eq!(turn["model"], format!("small@{url}/v1"));
        assert!(turn["prompt_tokens"].as_u64() > Some(50));
    }
    assert!(string(&turns(&session)[0]["prompt"]).ends_with(", because"));
    let choice = |text: &&str| text.starts_with("The better case was made by ");
    assert!(texts(&session).iter().any(choice), "{:?}", texts(&session));
}
