//! The answers that a hook can give. Where an agent cannot take one, it becomes a stricter one or a notice.

use crate::{Action, Answer};
use serde_json::Value;

fn answer(action: Action) -> Answer {
    Answer {
        action,
        message: None,
        input: None,
        context: None,
        notice: None,
        output: None,
        stdout: None,
        stderr: None,
        exit_code: None,
    }
}

fn with_message(action: Action, message: impl Into<String>) -> Answer {
    Answer { message: Some(message.into()), ..answer(action) }
}

/// No objection. The agent's own permission prompt still applies.
pub fn approve() -> Answer {
    answer(Action::Approve)
}

/// Refuse, and tell the model why.
pub fn block(message: impl Into<String>) -> Answer {
    with_message(Action::Block, message)
}

/// Run the tool with these arguments changed, such as `json!({"command": "ls"})`. It must be an object.
pub fn modify(input: Value) -> Answer {
    answer(Action::Modify).with_input(input)
}

/// Add text to the model's context.
pub fn context(text: impl Into<String>) -> Answer {
    answer(Action::Context).with_context(text)
}

/// Let the person decide. Where the agent cannot ask safely, the call is blocked.
pub fn ask(message: impl Into<String>) -> Answer {
    with_message(Action::Ask, message)
}

/// Run the tool without asking the person. This is the only answer that grants a permission.
pub fn skip_prompt() -> Answer {
    answer(Action::SkipPrompt)
}

/// After a tool, show the model this text in place of the result.
pub fn replace_output(text: impl Into<String>) -> Answer {
    Answer { output: Some(text.into()), ..answer(Action::ReplaceOutput) }
}

/// At a stop, go on with this instruction. Check `stop_hook_active`, or it may never end.
pub fn keep_working(message: impl Into<String>) -> Answer {
    with_message(Action::KeepWorking, message)
}

/// Refuse, and end the turn.
pub fn halt(message: impl Into<String>) -> Answer {
    with_message(Action::Halt, message)
}

/// The agent's own answer, sent as it is.
pub fn native(stdout: impl Into<String>, stderr: impl Into<String>, exit_code: u8) -> Answer {
    let (stdout, stderr) = (Some(stdout.into()), Some(stderr.into()));
    Answer { stdout, stderr, exit_code: Some(exit_code.into()), ..answer(Action::Native) }
}

impl Answer {
    /// Also add this text to the model's context.
    pub fn with_context(self, text: impl Into<String>) -> Self {
        Self { context: Some(text.into()), ..self }
    }

    /// Also show this text to the person.
    pub fn with_notice(self, text: impl Into<String>) -> Self {
        Self { notice: Some(text.into()), ..self }
    }

    /// For [`ask`]: the arguments to change, as in [`modify`]. Anything but an object makes the answer wrong.
    pub fn with_input(self, input: Value) -> Self {
        match input {
            Value::Object(input) => Self { input: Some(input), ..self },
            _ => answer(Action::Modify),
        }
    }
}
