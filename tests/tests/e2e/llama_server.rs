//! Seats on a real llama-server, on loopback.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use conclave_engine::{Flow, Message, Progress, Role, Sampling, Stop};
use conclave_providers::server::{Address, Model, Request, Server};
use conclave_tests::*;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _may_have_ended = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Gives its address too.
fn start(args: &[&str]) -> (Running, String) {
    let mut command = Command::new(std::env::var_os("CONCLAVE_LLAMA_SERVER").unwrap());
    command.args(args).args(["--host", "127.0.0.1", "--port", "0", "--threads", "1"]);
    let mut server = Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines().map_while(Result::ok);
    let url = log.find_map(|line| Some(line.split_once("listening on ")?.1.trim().to_owned()));
    std::thread::spawn(move || log.count());
    (server, url.expect("llama-server starts"))
}

#[test]
#[ignore = "needs CONCLAVE_LLAMA_SERVER to name the binary"]
fn it_goes_on_from_an_opening_keeps_to_a_pattern_and_wants_its_key() {
    let file = model_file();
    let args = split("--alias small --api-key hush --ctx-size 4096 --model");
    let (_server, url) = start(&[&args[..], &[file.to_str().unwrap()]].concat());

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

#[test]
#[ignore = "needs CONCLAVE_LLAMA_SERVER to name the binary"]
fn as_a_router_it_tells_its_context_and_a_template_that_always_thinks_is_noticed() {
    let template = "{% for m in messages %}<|im_start|>{{ m.role }}\n\
        {% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}\
        {{ m.content }}<|im_end|>\n{% endfor %}\
        {% if add_generation_prompt %}<|im_start|>assistant\n<think>{% endif %}";
    let home = Home::empty();
    home.write("thinks.jinja", template);
    let template = home.path("thinks.jinja");
    let [models, template] = [&*MODELS, &template].map(|path| path.to_str().unwrap());
    let (_server, url) =
        start(&["--models-dir", models, "--chat-template-file", template, "--ctx-size", "1024"]);
    let ((address, secrets), stop) = (Address::parse(&url).unwrap(), Stop::default());
    let model = Model::connect(Server::new(address, secrets).unwrap(), MODEL, &stop).unwrap();
    assert_eq!(model.context, Some(1024));

    let request = |opening: &str| Request {
        messages: vec![Message { role: Role::User, content: "Is tea best?".into() }],
        opening: opening.into(),
        least_tokens: 0,
        most_tokens: 8,
        sampling: Sampling::GREEDY,
        pattern: Some(" Qua| Quo".into()),
    };
    // The server would take what a grammar forces for the thought, and send no reply.
    assert_contains(&model.prompt(&request("")).unwrap().0.concat(), "exactly one of these lines");
    let mut said = String::new();
    let listen = &mut |_, progress: Progress| {
        if let Progress::Finished(reply) = progress {
            said = reply.text;
        }
        Flow::Continue
    };
    model.generate(&[request("Answer:")], &stop, listen).unwrap();
    assert!(said.starts_with(" Qu"), "{said:?}");
}
