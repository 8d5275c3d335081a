//! The one event of this process, and its one answer.

use super::event::{request_for, serialize};
use super::streams::{write_whole, Outputs};
use super::trace;
use crate::{Answer, Error, OnError, Response};
use serde_json::{json, Value};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

pub struct Exchange {
    pub wire: Arc<Vec<u8>>,
    pub on_error: OnError,
    pub outputs: Outputs,
    pub started: Instant,
    pub deadline: Option<Duration>,
    pub trace: Option<PathBuf>,
    pub exit_code: Option<i32>,
}

impl Exchange {
    pub fn answer(&mut self, answer: Answer) -> i32 {
        self.send(request_for(&self.wire, answer)).unwrap_or_else(|error| self.fail(&format!("wrong answer: {error}")))
    }

    pub fn fail(&mut self, cause: &str) -> i32 {
        // Anything but a clear "approve" keeps a guard shut.
        let (on_error, code) = if self.on_error == OnError::Approve { ("approve", 0) } else { ("block", 2) };
        self.send(json!({ "failure": { "onError": on_error, "cause": cause } })).unwrap_or_else(|error| {
            write_whole(&mut self.outputs.stderr, &format!("hookonce: {error}\n"));
            *self.exit_code.insert(code)
        })
    }

    /// The first answer stands: a second would void both.
    fn send(&mut self, request: Value) -> Result<i32, Error> {
        if let Some(code) = self.exit_code {
            return Ok(code);
        }
        let response: Response = serialize(&self.wire, request.clone())?;
        write_whole(&mut self.outputs.stdout, &response.stdout);
        write_whole(&mut self.outputs.stderr, &response.stderr);
        for warning in response.warnings.iter().filter(|warning| !response.stderr.contains(*warning)) {
            write_whole(&mut self.outputs.aside, &format!("hookonce: {warning}\n"));
        }
        if let Err(error) = self.append_trace(request) {
            write_whole(&mut self.outputs.aside, &format!("hookonce: cannot write the trace: {error}\n"));
        }
        Ok(*self.exit_code.insert(response.exit_code as i32))
    }

    fn append_trace(&self, mut request: Value) -> Result<(), Box<dyn std::error::Error>> {
        let Some(path) = &self.trace else { return Ok(()) };
        let duration = self.started.elapsed();
        let time = SystemTime::UNIX_EPOCH.elapsed()?.saturating_sub(duration);
        request["trace"] = json!({ "time": time.as_millis() as u64, "durationMs": duration.as_millis() as u64 });
        Ok(trace::append(path, &serialize::<String>(&self.wire, request)?)?)
    }
}
