use hookonce::*;
use serde_json::Value;
use std::process::Command;
use std::time::Duration;

fn answer_of(wanted: &Value) -> Answer {
    let text = |key: &str| wanted[key].as_str().unwrap_or_default().to_owned();
    let mut answer = match text("action").as_str() {
        "approve" => approve(),
        "block" => block(text("message")),
        "modify" => modify(wanted["input"].clone()),
        "context" => context(text("context")),
        "ask" if wanted["input"].is_object() => ask(text("message")).with_input(wanted["input"].clone()),
        "ask" => ask(text("message")),
        "skip_prompt" => skip_prompt(),
        "replace_output" => replace_output(text("output")),
        "keep_working" => keep_working(text("message")),
        "halt" => halt(text("message")),
        _ => native(text("stdout"), text("stderr"), wanted["exitCode"].as_u64().unwrap_or(0) as u8),
    };
    if wanted["context"].is_string() {
        answer = answer.with_context(text("context"));
    }
    if wanted["notice"].is_string() {
        answer = answer.with_notice(text("notice"));
    }
    answer
}

fn outcome(case: &Value, result: &mut Value) -> Result<(), Error> {
    let hex = case["stdin"].as_str().unwrap();
    let stdin: Vec<u8> =
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
    let env = serde_json::from_value(case["env"].clone()).unwrap();
    let event = parse(&stdin, &ParseOptions { caller: serde_json::from_value(case["caller"].clone()).unwrap(), env })?;
    assert_eq!(from_reader(&stdin[..]), from_slice(&stdin));
    assert_eq!(from_value(&json!(event.raw)).map(|again| again.commands), from_slice(&stdin).map(|own| own.commands));
    assert_eq!(event.is_own_turn(), json!(event)["isOwnTurn"]);
    result["event"] = json!(event);
    result["canBlock"] = json!(event.can(Action::Block));
    result["response"] = json!(render(&event, &answer_of(&case["answer"]))?);
    Ok(())
}

fn batch() {
    for line in std::io::stdin().lines() {
        let mut result = json!({});
        if let Err(error) = outcome(&serde_json::from_str(&line.unwrap()).unwrap(), &mut result) {
            let kind = match error {
                Error::Parse(_) => "ParseError",
                Error::TooLarge(_) => "TooLarge",
                Error::Answer(_) => "AnswerError",
                _ => "UsageError",
            };
            result["error"] = json!({ "kind": kind, "message": error.to_string() });
        }
        println!("{result}");
    }
}

fn spin() -> ! {
    let _held = std::io::stderr().lock();
    loop {
        std::hint::spin_loop();
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let mode = arguments[1].as_str();
    if mode == "batch" {
        return batch();
    }
    let on_error = OnError::from(arguments[2].clone());
    if mode == "run-crash" {
        run(on_error, |_| Err("boom".into()));
    }
    if mode == "slow" {
        match arguments.get(3) {
            Some(limit) => run_within(Duration::from_millis(limit.parse().unwrap()), on_error, |_| spin()),
            None => run(on_error, |_| spin()),
        }
    }
    let event = read(on_error);
    println!("stray");
    respond(match mode {
        "crash" => panic!("boom"),
        "exit" => std::process::exit(1),
        "read-slow" => spin(),
        "child" => loop {
            let script = std::env::var("PROBE_SCRIPT").unwrap();
            if Command::new("/bin/sh").arg("-c").arg(script).status().is_ok_and(|status| status.success()) {
                break block(&event.commands[0]);
            }
        },
        "size" => {
            let text = event.output.as_ref().map(|output| &output.text).or_else(|| event.files[0].new_text.as_ref());
            block(text.unwrap().len().to_string())
        }
        "wrong" => keep_working("on"),
        "large" => block("x".repeat(3_000_000)),
        "echo" => {
            let mut input = json!(event.input);
            input["command"] = json!("b");
            modify(input)
        }
        _ => block(&event.commands[0]),
    })
}
