//! Writing the one answer of a process.

use super::streams::{take_outputs, write_whole, Outputs};
use super::trace;
use crate::engine;
use crate::values::json;
use crate::values::packed::with_unpacked;
use crate::values::value::Value;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

pub struct Exchange {
    /// The packed result of `parse`.
    pub wire: Arc<Vec<u8>>,
    /// Whether a failure refuses the call.
    pub blocks: bool,
    pub outputs: Outputs,
    pub started: Instant,
    /// How long the agent lets a guard take.
    pub allowed: Option<Duration>,
    pub deadline: Option<Duration>,
    pub trace: Option<PathBuf>,
    pub exit_code: Option<i32>,
}

impl Exchange {
    /// Takes over stdout.
    pub fn new(wire: Arc<Vec<u8>>, terms: &Terms, blocks: bool, started: Instant) -> Self {
        let outputs = take_outputs(terms.reads_stderr);
        let trace = std::env::var_os("HOOKONCE_TRACE").filter(|path| !path.is_empty()).map(Into::into);
        Exchange { wire, blocks, outputs, started, allowed: terms.allowed, deadline: None, trace, exit_code: None }
    }

    pub fn expire(&mut self, limit: Duration) -> i32 {
        if let Some(code) = self.exit_code {
            return code;
        }
        let code = self.fail(&format!("the hook did not answer within {} ms", limit.as_millis()));
        #[cfg(unix)]
        super::descendants::end_descendants();
        code
    }

    /// `request` is one for `serialize`, and asks for a packed result.
    pub fn answer(&mut self, request: &[u8]) -> i32 {
        self.send(request).unwrap_or_else(|problem| self.fail(&format!("wrong answer: {problem}")))
    }

    pub fn fail(&mut self, cause: &str) -> i32 {
        let (on_error, code) = if self.blocks { ("block", 2) } else { ("approve", 0) };
        let quoted = json::write(&Value::from(cause), false);
        let request = format!(r#"{{"packed":true,"failure":{{"onError":"{on_error}","cause":{quoted}}}}}"#);
        self.send(request.as_bytes()).unwrap_or_else(|_| {
            write_whole(&mut self.outputs.stderr, &format!("hookonce: {cause}\n"));
            *self.exit_code.insert(code)
        })
    }

    /// The first answer stands: a second would void both.
    fn send(&mut self, request: &[u8]) -> Result<i32, String> {
        if let Some(code) = self.exit_code {
            return Ok(code);
        }
        let code = with_ok(&engine::serialize(&self.wire, request), |response| write(response, &mut self.outputs))?;
        if let Err(problem) = self.append_trace(request) {
            write_whole(&mut self.outputs.aside, &format!("hookonce: cannot write the trace: {problem}\n"));
        }
        Ok(*self.exit_code.insert(code))
    }

    fn append_trace(&self, request: &[u8]) -> Result<(), String> {
        let Some(path) = &self.trace else { return Ok(()) };
        let duration = self.started.elapsed().as_millis();
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis().saturating_sub(duration);
        let times = format!(r#","trace":{{"time":{time},"durationMs":{duration}}}}}"#);
        let request = [request.strip_suffix(b"}").unwrap_or(request), times.as_bytes()].concat();
        with_ok(&engine::serialize(&self.wire, &request), |line| trace::append(path, line.text()))?
            .map_err(|error| error.to_string())
    }
}

/// What a packed result of `parse` tells the process.
pub struct Terms {
    pub allowed: Option<Duration>,
    pub reads_stderr: bool,
    /// Why the input is unreadable, if it is.
    pub problem: Option<String>,
}

pub fn terms_of(wire: &[u8]) -> Terms {
    with_unpacked(wire, |result| {
        let event = result.get("ok").unwrap_or_else(|| result.field("error").field("event"));
        let allowed = match event.field("deadlineMs") {
            Value::Int(limit) => Some(Duration::from_millis(limit as u64)),
            _ => None,
        };
        let problem = result.field("error").field("message").as_str().map(str::to_owned);
        Terms { allowed, reads_stderr: event.field("readsStderr") == Value::Bool(true), problem }
    })
}

/// Lends `work` the `ok` of a packed result, or gives its error's message.
fn with_ok<T: Send>(result: &[u8], work: impl FnOnce(Value) -> T + Send) -> Result<T, String> {
    with_unpacked(result, |result| {
        result.get("ok").map(work).ok_or_else(|| result.field("error").field("message").text().to_owned())
    })
}

fn write(response: Value, outputs: &mut Outputs) -> i32 {
    let stderr = response.field("stderr");
    write_whole(&mut outputs.stdout, response.field("stdout").text());
    write_whole(&mut outputs.stderr, stderr.text());
    for warning in response.field("warnings").each().filter(|warning| !stderr.text().contains(warning.text())) {
        write_whole(&mut outputs.aside, &format!("hookonce: {}\n", warning.text()));
    }
    match response.field("exitCode") {
        Value::Int(code) => code as i32,
        _ => 2,
    }
}
