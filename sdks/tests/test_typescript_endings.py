"""The ways in which a JavaScript hook can end, and what it has written by then."""

import socket
import sys

import pytest

from sdks.tests.drivers import OTHER_RUNTIMES, built_here
from sdks.tests.systems import windows_lacks
from sdks.tests.test_typescript import PAUSE, Project
from tests.test_hook_process import GATE, finished, is_refused

every_runtime = pytest.mark.parametrize("runtime", ["node", *built_here(*OTHER_RUNTIMES)])
MODULES = """
  import fs, { createWriteStream, writeSync } from "node:fs";
  import process, { stdout } from "node:process";
  import * as hook from "hookonce";"""
COMMONJS = 'const fs = require("node:fs"), { createWriteStream } = fs, hook = require("hookonce");'
READ = 'await hook.read("block");'
BLOCK = 'hook.respond(hook.block("No."));'
THROW = 'setTimeout(() => { throw new Error("boom"); }, 1);'
NEVER = "await new Promise(() => {});"
BAD_ENDS = {
    "all listeners removed": f"{READ} process.removeAllListeners(); {THROW}",
    "listener replaced": f"""{READ}
      process.removeAllListeners("uncaughtException").on("uncaughtException", () => {{}}); {THROW}""",
    "rejection listener replaced": f"""{READ}
      for (const each of process.listeners("unhandledRejection")) process.off("unhandledRejection", each);
      process.on("unhandledRejection", () => {{}}); Promise.reject(new Error("boom"));""",
    "earlier listener exits well": f'process.on("uncaughtException", () => process.exit(0)); {READ} {THROW}',
    "capture callback": f"{READ} process.setUncaughtExceptionCaptureCallback?.(() => {{}}); {THROW}",
    "exit listeners removed": f'{READ} process.removeAllListeners("exit"); process.exit(1);',
    "exit listener throws": f'process.on("exit", () => {{ throw new Error("boom"); }}); {READ}',
    "exit code": f"{READ} process.exitCode = 3;",
    "the runtime's own exit": f"{READ} (globalThis.Deno ?? process).exit(3);",
    "unprintable error": f"""{READ}
      setTimeout(() => {{ throw Object.assign(new Error(), {{ toString: null }}); }}, 1);""",
    "handler never settles": f"""
      hook.run(async () => {{ process.removeAllListeners(); {NEVER} }}, {{ onError: "block" }});""",
}
APPROVE_ALL = 'hook.run(() => {}, { onError: "block" });'
REJECT = 'Promise.reject(new Error("boom"));'
EARLY_ERRORS = {
    "thrown": f'{APPROVE_ALL} throw new Error("boom");',
    "thrown after await": f'{APPROVE_ALL} await null; await null; throw new Error("boom");',
    "rejected": f"{APPROVE_ALL} {REJECT}",
    "rejected before read": f"{REJECT} {READ} hook.respond(hook.approve());",
}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def in_a_function(body):
    return f"(async () => {{ {body} }})();"


@every_runtime
@pytest.mark.parametrize("ending", BAD_ENDS)
def test_a_bad_end_gets_on_error(project, runtime, ending):
    done = project.write(BAD_ENDS[ending], MODULES).run(GATE.stdin, runtime=runtime)
    assert (is_refused(done), "hookonce: the hook" in done.stdout) == (True, True), done


@every_runtime
@pytest.mark.parametrize("is_input_ready", [False, True])
@pytest.mark.parametrize("error", EARLY_ERRORS)
def test_an_error_while_reading_comes_before_an_approval(project, runtime, error, is_input_ready):
    project.write(EARLY_ERRORS[error])
    if is_input_ready:
        (project.folder / "event.json").write_bytes(GATE.stdin)
        with (project.folder / "event.json").open("rb") as stdin:
            done = finished(project.start(runtime, stdin=stdin))
    else:
        done = project.run(GATE.stdin, runtime=runtime)
    assert (is_refused(done), "the hook threw Error: boom" in done.stdout) == (True, True), done


@pytest.mark.parametrize(
    ("script", "is_stuck"),
    [
        (f"{READ} {NEVER}", True),
        (in_a_function(f"{READ} {NEVER}"), True),
        (in_a_function(f"{READ} {PAUSE} await (async () => {{ {NEVER} }})();"), True),
        (f'hook.read("block").then(async () => {{ {PAUSE} {NEVER} }});', True),
        (READ, False),
        (in_a_function(READ), False),
        (in_a_function(f"{READ} {PAUSE} new Promise(() => {{}}).then(() => {{}});"), False),
        (in_a_function(f"{READ} await Promise.race([new Promise(() => {{}}), null]);"), False),
        (in_a_function(f"{READ} for (let n = 0; n < 1e4; n++) await null;"), False),
        (f'hook.read("block").then(async () => {{ {PAUSE} }});', False),
        ('hook.read("block").then(() => { new Promise(() => {}); });', False),
        (f"{READ} new Promise(() => {{}});", False),
    ],
)
def test_a_guard_that_waits_for_ever_is_told_from_one_that_has_ended(project, script, is_stuck):
    done = project.write(script).run(GATE.stdin)
    assert (done.returncode, is_refused(done)) == (0, is_stuck), done


@every_runtime
def test_at_the_top_level_it_is_refused_however_many_promises_it_has_made(project, runtime):
    project.write(f"{READ} for (let n = 0; n < 1e4; n++) await null; {NEVER}")
    assert is_refused(project.run(GATE.stdin, runtime=runtime, env={"HOOKONCE_TIMEOUT": "1"}))


@every_runtime
@pytest.mark.parametrize("result", ["no", "{}", '{"ok":{}}'])
def test_an_engine_that_garbles_the_answer_gets_on_error_in_the_agents_form(project, runtime, result):
    script = f"""
      const wasm = new WebAssembly.Module(fs.readFileSync("node_modules/hookonce/dist/hookonce.wasm"));
      const engine = hook.wasmEngine(new WebAssembly.Instance(wasm).exports);
      engine.serialize = () => Buffer.from('{result}');
      hook.run(() => {{}}, {{ onError: "block", engine }});"""
    done = project.write(script, MODULES).run(GATE.stdin, runtime=runtime)
    assert (done.returncode, is_refused(done)) == (0, True), done


@every_runtime
def test_the_programs_own_listeners_run_and_cannot_change_the_code(project, runtime):
    script = f"""{READ}
      process.on("uncaughtException", () => fs.appendFileSync("log", "crash "));
      process.on("exit", () => fs.appendFileSync("log", "exit")).on("exit", () => process.exit(0));
      {THROW}"""
    done = project.write(script, MODULES).run(runtime=runtime)
    assert (done.returncode, (project.folder / "log").read_text()) == (2, "crash exit")


@every_runtime
def test_a_supervisor_covers_a_signal(project, runtime):
    project.write('await hook.read("approve"); process.kill(process.pid, "SIGKILL");', MODULES)
    supervisor = [sys.executable, "-m", "hookonce", "run", "--on-error", "block", "--"]
    flags = ["--allow-run"] if runtime == "deno" else []
    assert is_refused(project.run(GATE.stdin, runtime=runtime, flags=flags, before=supervisor))


LOGGERS = f"""
  const write = stdout.write.bind(stdout);
  const logger = new (await import("node:console")).Console(stdout);
  const stream = createWriteStream("", {{ fd: 1 }});
  {READ}
  stdout.write("1\\n"); write("2\\n"); logger.log("3"); fs.writeSync(1, "4\\n"); fs.writeFileSync(1, "5\\n");
  await new Promise((resolve) => fs.write(1, "6\\n", resolve));
  // Deno cannot divert the last two, and the README says so.
  if (globalThis.Deno) {{ Deno.stdout.writeSync(Buffer.from("7\\n")); await Deno.stdout.write(Buffer.from("8\\n")); }}
  else {{ writeSync(1, "7\\n"); stream.write("8\\n"); }}
  {PAUSE} {BLOCK}"""


@every_runtime
def test_a_logger_from_before_stays_out_of_the_answer(project, runtime):
    done = project.write(LOGGERS, MODULES).run(GATE.stdin, runtime=runtime)
    assert (done.stdout[:1], is_refused(done), sorted(done.stderr.split())) == ("{", True, list("12345678")), done
    done = project.run(runtime=runtime)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "No.\n")


@windows_lacks("socket pair to give as stdout")
def test_nor_can_it_close_the_agents_socket(project):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        process = project.write(f'{READ} stdout.end("last"); {PAUSE} {BLOCK}', MODULES).start(stdout=theirs)
        process.communicate(GATE.stdin, timeout=60)
        assert b'"deny"' in ours.recv(9999)


OPEN = 'const log = createWriteStream("log");'
WRITE = 'log.write("a"); log.write("b"); log.end("c");'


@every_runtime
@pytest.mark.parametrize(("head", "name"), [(MODULES, "hook.mjs"), (COMMONJS, "hook.cjs")], ids=["esm", "cjs"])
@pytest.mark.parametrize(
    "body",
    [
        f"{OPEN} {READ} {WRITE} {BLOCK}",
        f"{READ} {OPEN} {WRITE} {BLOCK}",
        f"{READ} {OPEN} {PAUSE} {WRITE} {BLOCK}",
        f"{OPEN} {WRITE} {READ} {BLOCK}",
        f'{READ} {OPEN} {WRITE} throw new Error("boom");',
    ],
    ids=["opened before", "opened after", "open by now", "written before", "crash"],
)
def test_what_a_file_stream_was_given_is_written(project, runtime, head, name, body):
    done = project.write(in_a_function(body), head, name).run(runtime=runtime)
    assert (done.returncode, (project.folder / "log").read_text()) == (2, "abc")


@pytest.mark.parametrize("runtime", built_here(*OTHER_RUNTIMES))
@pytest.mark.parametrize(("head", "name"), [(MODULES, "hook.mjs"), (COMMONJS, "hook.cjs")], ids=["esm", "cjs"])
@pytest.mark.parametrize("pause", ["", PAUSE], ids=["just before", "earlier"])
def test_also_where_the_runtime_cannot_say_that_the_file_is_still_opening(project, runtime, head, name, pause):
    body = f"fs.open = () => {{}}; {OPEN} {WRITE} {pause} {READ} {BLOCK}"
    done = project.write(in_a_function(body), head, name).run(runtime=runtime)
    assert (done.returncode, (project.folder / "log").read_text()) == (2, "abc")


def test_run_lets_a_file_call_end(project):
    handler = '() => { fs.promises.appendFile("log", "a").then(() => fs.appendFile("log", "b", () => {})); }'
    project.write(f'hook.run({handler}, {{ onError: "block" }});', MODULES).run()
    assert (project.folder / "log").read_text() == "ab"


@every_runtime
def test_a_file_stream_otherwise_works_as_it_did(project, runtime):
    (project.folder / "log").write_text("0123")
    script = f"""{READ}
      const {{ once }} = await import("node:events");
      const patch = createWriteStream("log", {{ flags: "r+", start: 1 }});
      await once(patch, "ready");
      patch.write("a");
      await once(patch.end("b"), "close");
      await once(fs.createReadStream("log").pipe(createWriteStream("copy")), "close");
      const [error] = await once(createWriteStream("missing/log").end("c"), "error");
      hook.respond(hook.block(`${{patch.bytesWritten}} ${{fs.readFileSync("copy")}} ${{error.code}}`));"""
    assert project.write(script, MODULES).run(runtime=runtime).stderr == "2 0ab3 ENOENT\n"
