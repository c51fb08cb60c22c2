//! What is found out about a server's model, against a mock. The command line's tests have the rest.

use conclave_engine::{Flow, Message, Progress, Role, Sampling, Stop};
use conclave_providers::server::{Address, Model, Request, Server};
use conclave_tests::server::{Answer, LM_STUDIO, Mock, Seen};
use serde_json::Value;

fn connect(mock: &Mock, name: &str) -> Model {
    let (address, secrets) = Address::parse(&mock.url).unwrap();
    Model::connect(Server::new(address, secrets).unwrap(), name, &Stop::default()).unwrap()
}

/// The reply, and the request as the server got it.
fn ask(mock: &Mock, model: &Model, opening: &str, pattern: Option<&str>) -> (String, Value) {
    let request = Request {
        messages: vec![Message { role: Role::User, content: "Well?".into() }],
        opening: opening.into(),
        least_tokens: 0,
        most_tokens: 2,
        sampling: Sampling::GREEDY,
        pattern: pattern.map(Into::into),
    };
    let mut text = String::new();
    let listen = &mut |_, progress: Progress| {
        if let Progress::Finished(reply) = progress {
            text = reply.text;
        }
        Flow::Continue
    };
    model.generate(&[request], &Stop::default(), listen).unwrap();
    (text.trim().into(), mock.seen().pop().unwrap().body)
}

fn is_prefilled(seen: &Seen) -> bool {
    seen.body["continue_final_message"] == true
}

#[test]
fn a_model_that_goes_on_from_an_opening_is_still_found_to_think() {
    // The template opens a thought, which comes as content, as from a vLLM with no reasoning parser.
    let mock = Mock::new("vllm");
    mock.answer(|seen| match seen.body["guided_regex"].as_str() {
        Some(forced) => Answer::Says(forced.split('|').next().unwrap().into()),
        None if is_prefilled(seen) => Answer::Says(" it is so and so".into()),
        None => Answer::Says("Hm hm hm hm.</think>\n\nYes.".into()),
    });
    let model = connect(&mock, "big");
    let (text, sent) = ask(&mock, &model, "", None);
    assert_eq!((&*text, &sent["max_tokens"]), ("Yes.", &4098.into()));
    let (text, sent) = ask(&mock, &model, "Because", None);
    assert_eq!((&*text, &sent["max_tokens"]), ("it is", &2.into()));
    let (text, sent) = ask(&mock, &model, "", Some("Aye|No"));
    assert_eq!((&*text, &sent["guided_regex"]), ("Aye", &"Aye|No".into()));
}

#[test]
fn a_pattern_that_would_fall_on_the_thought_is_asked_for_instead() {
    let mock = Mock::new("llamacpp");
    mock.answer(|seen| match seen.body["grammar"].is_string() {
        true if !is_prefilled(seen) => Answer::Thinks,
        true if seen.is_trial() => Answer::Says(" Zq7x".into()),
        true => Answer::Says(" No".into()),
        false => seen.obeyed(),
    });
    let model = connect(&mock, "big");
    let (text, sent) = ask(&mock, &model, "", Some("Aye|No"));
    assert_eq!((&*text, &sent["grammar"]), ("Aye", &Value::Null));
    let (text, sent) = ask(&mock, &model, "Answer:", Some(" Aye| No"));
    assert!(text == "No" && sent["grammar"].is_string(), "{text} {sent}");
}

#[test]
fn lm_studio_tells_what_it_has_loaded_and_is_told_not_to_think() {
    let mock = Mock::new(LM_STUDIO);
    for (name, context) in [("big", 3000), ("bigger", 6000), ("big-and-unlisted", 4096)] {
        assert_eq!(connect(&mock, name).context, Some(context));
    }
    let model = connect(&mock, "big");
    assert_eq!(model.parameters, Some(26_000_000_000));
    assert_eq!(ask(&mock, &model, "", None).1["reasoning_effort"], "none");

    mock.answer(|seen| match seen.body["reasoning_effort"] {
        Value::Null => seen.obeyed(),
        _ => Answer::Refuses(400, "".into(), "Invalid enum value".into()),
    });
    let older = connect(&mock, "big");
    assert!(older.context == Some(3000) && !ask(&mock, &older, "", None).0.is_empty());
}

#[test]
fn properties_are_asked_for_by_the_models_name_and_listing_loads_no_model() {
    let mock = Mock::new("llamacpp");
    let (address, secrets) = Address::parse(&format!("{}?key=k", mock.url)).unwrap();
    let server = Server::new(address, secrets).unwrap();
    server.models(&Stop::default()).unwrap();
    Model::connect(server, "big/a&b", &Stop::default()).unwrap();
    let targets =
        mock.seen().into_iter().map(|seen| seen.head.split(' ').nth(1).unwrap().to_owned());
    let asked: Vec<_> = targets.filter(|target| target.starts_with("/props")).collect();
    assert_eq!(asked, ["/props?key=k", "/props?key=k&model=big%2Fa%26b"]);
}
