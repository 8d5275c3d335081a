"""What only the TypeScript SDK has: its ways to read stdin, to meet a deadline, and to load quickly."""

import contextlib
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

from codegen.tools import program, run_tool
from conformance.corpus import payload
from sdks.tests.drivers import OTHER_RUNTIMES, built_here, environment
from sdks.tests.packages import IS_WINDOWS, consumer
from sdks.tests.systems import SLEEP, SLEEP_LINE, TWO_SLEEPS, needs_other_toolchains, windows_lacks
from sdks.tests.typescript_tools import SDK, build_tools, bundled
from tests.test_hook_process import EXIT_CODE_GATE, GATE, finished, is_refused

ECHO = 'const event = await hook.read("block"); hook.respond(hook.block(event.commands[0]));'
PAUSE = "await new Promise((resolve) => setTimeout(resolve, 10));"
SLEEP_ARGUMENTS = f"{json.dumps(SLEEP[0])}, {json.dumps(SLEEP[1:])}"
GRANDCHILD = 'spawn(`"${process.execPath}" child.cjs && exit`, { shell: true })'
LATE = (2, "hookonce: the hook did not answer within 1000 ms\n")
FORMS = {
    "run": 'hook.run(async () => { BODY }, { onError: "block" });',
    "read": 'await hook.read("block"); BODY',
    "read in a function": '(async () => { await hook.read("block"); BODY })();',
}
WITH_MODULES = """
  import { execSync, fork, spawn, spawnSync } from "node:child_process";
  import { once } from "node:events";
  import { gzip } from "node:zlib";
  import * as hook from "hookonce";"""
# Each makes Node look as it does where one of the quick ways is missing.
NODES = {
    "as it is": "",
    "without bindings": "delete process.binding;",
    "before 20.16": "delete process.getBuiltinModule;",
}


class Project:
    """A user's project, with a copy of the package that has never run."""

    def __init__(self, folder):
        self.folder = folder
        self.dist = folder / "node_modules/hookonce/dist"
        installed = consumer("typescript").folder / "node_modules"
        shutil.copytree(installed, folder / "node_modules", ignore=shutil.ignore_patterns("*.cache*"))
        shutil.copy(installed.parent / "package.json", folder)

    def write(self, body, head='import * as hook from "hookonce";', name="hook.mjs"):
        self.script = self.folder / name
        self.script.write_text(f"{head}\n{body}", "utf-8")
        return self

    def start(self, runtime="node", flags=(), env=None, before=(), **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*before, program(runtime), *OTHER_RUNTIMES.get(runtime, []), *flags, self.script]
        env = environment(self.folder, env or {})
        return subprocess.Popen(command, cwd=self.folder, env=env, bufsize=0, **{**pipes, **options})

    def run(self, stdin=EXIT_CODE_GATE.stdin, **options):
        process = self.start(**options)
        stdout, stderr = process.communicate(stdin, timeout=120)
        return subprocess.CompletedProcess([], process.returncode, stdout.decode(), stderr.decode())

    def caches(self):
        return {path: path.stat().st_mtime_ns for path in self.dist.glob("*.cache*")}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(params=NODES)
def echo(request, project):
    entry = "./node_modules/hookonce/dist/index.mjs" if request.param == "before 20.16" else "hookonce"
    return project.write(ECHO, f'{NODES[request.param]} const hook = await import("{entry}");')


def is_echoed(done):
    return (done.returncode, done.stdout, done.stderr) == (2, "", "touch marker\n")


def test_the_public_api_is_the_snapshot(project):
    script = shutil.copy(SDK / "tests/api.mjs", project.folder)
    shutil.copytree(build_tools() / "node_modules/typescript", project.folder / "node_modules/typescript")
    declared = run_tool("node", script, project.dist / "index.d.ts", cwd=project.folder)
    advice = "If programs written against the snapshot still work, run in sdks/typescript: npm run api"
    assert declared.splitlines() == (SDK / "tests/api.txt").read_text("utf-8").splitlines(), advice


@windows_lacks("socket pair to give as stdin")
def test_stdin_may_be_a_socket_that_stays_open(echo):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(EXIT_CODE_GATE.stdin)
        assert is_echoed(finished(echo.start(stdin=theirs)))


def test_stdin_may_be_a_file(echo):
    (echo.folder / "input").write_bytes(EXIT_CODE_GATE.stdin)
    with (echo.folder / "input").open() as file:
        assert is_echoed(finished(echo.start(stdin=file)))


def test_utf_16_may_come_late_and_byte_by_byte_on_a_non_blocking_pipe(echo):
    reading, writing = os.pipe()
    if not IS_WINDOWS:
        os.set_blocking(reading, False)
    process = echo.start(stdin=reading)
    time.sleep(0.5)
    for byte in EXIT_CODE_GATE.stdin.decode().strip().encode("utf-16"):
        os.write(writing, bytes([byte]))
        time.sleep(0.001)
    assert is_echoed(finished(process))
    os.close(reading), os.close(writing)


@windows_lacks("socket pair to give as stdin")
def test_a_socket_that_goes_silent_does_not_hang(echo):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(GATE.stdin[:-9])
        done = finished(echo.start(stdin=theirs))
    assert (is_refused(done), "nothing came for 4 seconds" in done.stderr) == (True, True)


def test_a_hook_loads_no_stream_and_no_webassembly(project):
    report = 'process.on("exit", () => fs.writeFileSync("loaded", process.moduleLoadList.join("\\n")));'
    head = f'const fs = process.getBuiltinModule("fs"); delete globalThis.WebAssembly; {report}'
    loaded = []
    least = "process.stdin.resume();" if IS_WINDOWS else ""  # there, only a stream can give up a read
    for body in (least, ECHO, ECHO):  # the first run of the hook makes the cache
        done = project.write(body, head + 'import * as hook from "hookonce";' * (body == ECHO)).run(GATE.stdin)
        loaded.append(set((project.folder / "loaded").read_text().splitlines()))
    assert is_refused(done)
    names = {name.split("/")[-1].split()[-1] for name in loaded[2] - loaded[0] if name.startswith("NativeModule")}
    assert names <= {"vm", "initialize_import_meta", "promise_hooks"}


def test_a_closed_stdout_leaves_the_exit_code(project):
    process = project.write(ECHO).start()
    process.stdout.close()
    process.stdin.write(GATE.stdin)
    with process:
        assert (process.wait(timeout=60), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("form", ["run", pytest.param("read", marks=pytest.mark.core), "read in a function"])
@pytest.mark.parametrize(
    "body",
    [
        "for (;;);",
        f"for (;;) {PAUSE}",
        "for (;;) await null;",
        "await null; for (;;) try { for (;;); } catch {}",
        '/(a+)+$/.test("a".repeat(99) + "b");',
        f"{PAUSE} for (;;);",
        f'{PAUSE} /(a+)+$/.test("a".repeat(99) + "b");',
        'await new Promise((resolve) => gzip("a", resolve)); for (;;);',
        f"execSync({json.dumps(f'{SLEEP_LINE} && exit')});",
        f"for (;;) spawnSync({SLEEP_ARGUMENTS}, {{ timeout: 1e6 }});",
        f'{PAUSE} try {{ execSync({json.dumps(TWO_SLEEPS)}, {{ stdio: "inherit" }}); }} catch {{}}',
    ],
)
def test_the_deadline_stops_a_guard_on_node(project, form, body):
    done = project.write(FORMS[form].replace("BODY", body), WITH_MODULES).run(env={"HOOKONCE_TIMEOUT": "2"})
    nodes_own = "Waiting for the debugger to disconnect...\r\n" if IS_WINDOWS else ""  # the README says so
    assert (done.returncode, done.stderr.removesuffix(nodes_own)) == LATE


@needs_other_toolchains
@pytest.mark.parametrize("runtime", OTHER_RUNTIMES)
@pytest.mark.parametrize(
    ("form", "body"), [("run", "for (;;);"), ("run", f"for (;;) {PAUSE}"), ("read", f"for (;;) {PAUSE}")]
)
def test_the_deadline_stops_what_it_can_elsewhere(project, runtime, form, body):
    done = project.write(FORMS[form].replace("BODY", body)).run(runtime=runtime, env={"HOOKONCE_TIMEOUT": "2"})
    assert (done.returncode, done.stderr) == LATE


@pytest.fixture
def server(project):
    """The project's child.cjs stays connected to it for as long as it runs."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        connecting = f'require("net").connect({server.getsockname()[1]}, "127.0.0.1", () => console.log("up"));'
        (project.folder / "child.cjs").write_text(connecting)
        server.settimeout(60)
        yield server


def has_ended(connection):
    connection.settimeout(30)
    with contextlib.suppress(ConnectionResetError):
        return connection.recv(1) == b""
    return True


@pytest.mark.parametrize(
    "child",
    [
        pytest.param('spawn(process.execPath, ["child.cjs"])', marks=pytest.mark.core),
        pytest.param(GRANDCHILD, marks=windows_lacks("safe way for Node to find a child's children")),
    ],
)
def test_the_deadline_ends_a_child(project, server, child):
    project.write(f'await once({child}.stdout, "data"); await hook.read("block");', WITH_MODULES)
    with project.start(env={"HOOKONCE_TIMEOUT": "2"}) as process, server.accept()[0] as connection:
        stderr = process.communicate(EXIT_CODE_GATE.stdin, timeout=60)[1]
        assert ((process.returncode, stderr.decode()), has_ended(connection)) == (LATE, True)


def test_a_supervisor_that_ends_the_hook_ends_its_childs_children(project, server):
    project.write(f"{GRANDCHILD};", WITH_MODULES)
    supervisor = [sys.executable, "-m", "hookonce", "run", "--timeout", "8", "--on-error", "block", "--"]
    with project.start(before=supervisor) as process:
        process.stdin.write(GATE.stdin)
        with server.accept()[0] as connection:
            done = finished(process)
            assert (is_refused(done), "did not answer" in done.stdout, has_ended(connection)) == (True, True, True)


def test_what_a_child_printed_before_the_deadline_is_kept(project):
    body = """
      execSync("echo first", { stdio: "inherit" });
      console.log("second");
      await once(spawn("echo third", { shell: true, stdio: "inherit" }), "exit");
      for (;;);"""
    done = project.write(FORMS["read"].replace("BODY", body), WITH_MODULES).run(
        GATE.stdin, env={"HOOKONCE_TIMEOUT": "6"}
    )
    printed = [word for word in done.stderr.split() if word in ("first", "second", "third")]
    assert (is_refused(done), printed) == (True, ["first", "second", "third"])


@pytest.mark.parametrize("folder", ["temporary", "missing"])
def test_a_child_leaves_no_temporary_file_and_needs_none(project, folder):
    (project.folder / "temporary").mkdir()
    body = 'execSync("echo out", { stdio: "inherit" }); hook.respond(hook.block("No."));'
    project.write(f'await hook.read("approve"); {body}', WITH_MODULES)
    done = project.run(GATE.stdin, env=dict.fromkeys(["TEMP", "TMPDIR"], str(project.folder / folder)))
    assert (is_refused(done), list((project.folder / "temporary").iterdir())) == (True, [])


@pytest.mark.core
def test_text_outside_the_code_page(tmp_path):
    text = "é中 😀"
    project = Project(tmp_path / text)
    body = """
      const [command] = (await hook.read("approve")).commands;
      console.log(command);
      spawnSync(process.execPath, ["-p", JSON.stringify(command)], { stdio: "inherit" });
      hook.respond(hook.block(command));"""
    stdin = payload(GATE.name, {"tool_input": {"command": text}}).stdin
    done = project.write(body, WITH_MODULES).run(stdin, env={"HOOKONCE_TRACE": text})
    assert (is_refused(done), done.stderr, len(project.caches())) == (True, f"{text}\n" * 2, 1)
    assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecisionReason"] == text
    assert json.loads((project.folder / text).read_bytes())["answer"]["message"] == text


@pytest.mark.skipif(not os.path.exists("/bin/ps"), reason="needs ps")
def test_children_are_found_by_ps_where_there_is_no_proc(project):
    body = """
      Object.defineProperty(process, "platform", { value: "darwin" });
      (await import("node:child_process")).spawn("/bin/sleep", ["150"], { stdio: "inherit" });"""
    done = project.write(FORMS["read"].replace("BODY", body)).run(env={"HOOKONCE_TIMEOUT": "2"})
    assert (done.returncode, done.stderr) == LATE


def test_a_blocking_call_keeps_its_result_and_its_own_timeout(project):
    body = """
      const said = execSync(`"${process.execPath}" -e "process.stdin.pipe(process.stdout)"`, { input: "said" });
      const { error, signal } = spawnSync(SLEEP, { timeout: 50 });
      hook.respond(hook.block(`${said} ${error.code} ${signal} ${spawnSync("/nowhere").error.code}`));"""
    done = project.write(FORMS["read"].replace("BODY", body.replace("SLEEP", SLEEP_ARGUMENTS)), WITH_MODULES).run()
    assert (done.returncode, done.stderr) == (2, "said ETIMEDOUT SIGTERM ENOENT\n")


@pytest.mark.parametrize("on_error", ["approve", "block"])
@pytest.mark.parametrize(
    ("runtime", "printing"),
    [
        *itertools.product(
            ["node", *built_here("bun")],
            [
                'execSync("echo out", { stdio: "inherit" });',
                r"""spawnSync(NODE, ["-e", "fs.writeSync(3, 'out\\n')"], { stdio: [0, 2, 2, 1] });""",
                'await once(fork("printing.mjs"), "exit");',
            ],
        ),
        *itertools.product(built_here("bun"), ["await Bun.$`echo out`;"]),
    ],
)
def test_no_way_to_start_a_child_spoils_the_answer(project, runtime, printing, on_error):
    (project.folder / "printing.mjs").write_text('console.log("out");')
    printing = printing.replace("NODE", json.dumps(str(program("node"))))
    project.write(f'await hook.read("{on_error}"); {printing} hook.respond(hook.block("No."));', WITH_MODULES)
    done = project.run(GATE.stdin, runtime=runtime)
    assert (is_refused(done), done.stderr.replace(os.linesep, "\n")) == (True, "out\n")
    done = project.run(runtime=runtime)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "No.\n")


def test_a_guard_that_ends_without_an_answer_starts_no_thread(project):
    report = 'process.on("exit", () => console.error(process.moduleLoadList.includes("NativeModule worker_threads")));'
    for body, has_thread in [("", "false"), (PAUSE, "true")]:
        assert project.write(f'await hook.read("block"); {report} {body}').run(GATE.stdin).stderr == f"{has_thread}\n"


@pytest.mark.parametrize(("body", "loaded"), [("", []), (PAUSE, ["worker_threads"])], ids=["at once", "waiting"])
def test_run_hooks_no_promise_and_starts_a_thread_only_to_wait(project, body, loaded):
    report = 'process.on("exit", () => console.error(process.moduleLoadList.join("\\n")));'
    project.write(report + FORMS["run"].replace("BODY", body)).run()  # making the cache loads more
    words = project.run(GATE.stdin).stderr.split()
    assert [name for name in ("worker_threads", "internal/promise_hooks") if name in words] == loaded


@pytest.mark.parametrize("runtime", ["node", *built_here(*OTHER_RUNTIMES)])
@pytest.mark.parametrize("waiting", ["", PAUSE])
def test_a_handler_in_time_is_not_kept_waiting(project, runtime, waiting):
    handler = f"async (event) => {{ {waiting} return hook.block(event.commands[0]); }}"
    assert is_echoed(
        project.write(f'hook.run({handler}, {{ onError: "block", deadlineMs: 1e12 }});').run(runtime=runtime)
    )


def test_an_answer_that_the_deadline_interrupts_is_finished(project):
    handler = '() => hook.respond(hook.block("x".repeat(1e6)))'
    process = project.write(f'hook.run({handler}, {{ onError: "block", deadlineMs: 3000 }});').start()
    process.stdin.write(payload("gemini-cli/BeforeTool-glob").stdin)
    first = process.stdout.read(1)
    time.sleep(3.2)
    reason = json.loads(first + process.communicate(timeout=60)[0])["reason"]
    assert reason == "x" * 10**6 or "within 3000 ms" in reason  # the second on a machine too slow to start writing


@pytest.mark.parametrize(
    ("handler", "option", "cause"),
    [
        ("() => new Promise(() => {})", "", "never settled"),
        ("() => { throw Object.create(null); }", "", "the hook threw"),
        ("() => {}", "deadlineMs: NaN", "above 0"),
        ("() => {}", "deadlineMs: 0", "above 0"),
        ("() => {}", "engine: { scan: () => 0 }", "the engine threw"),
        ("() => {}", 'engine: { scan: () => 0, parse: () => Buffer.from("no") }', "the engine threw"),
        ("() => {}", 'engine: { scan: () => 0, parse: () => Buffer.from("{}") }', "the engine threw"),
        ("() => {}", """engine: { scan: () => 0, parse: () => Buffer.from('{"ok":{}}') }""", "the engine threw"),
    ],
)
def test_a_broken_guard_blocks(project, handler, option, cause):
    done = project.write(f'hook.run({handler}, {{ onError: "block", {option} }});').run()
    assert (done.returncode, cause in done.stderr) == (2, True)


@pytest.mark.parametrize("is_in_a_string", [False, True])
def test_values_that_would_fill_the_heap_are_refused(project, is_in_a_string):
    arguments = '{"command":"ls","many":[' + "{}," * 400_000 + "{}]}"
    written = json.dumps(arguments) if is_in_a_string else arguments
    stdin = payload(GATE.name, {"tool_input": "HERE"}).stdin.replace(b'"HERE"', written.encode())
    done = project.write(ECHO).run(stdin, flags=["--max-old-space-size=128"])
    assert (is_refused(done), "too large" in done.stderr) == (True, True)


def test_a_key_named_as_a_prototypes_is_an_ordinary_key(project):
    script = """
      const event = await hook.read("block");
      if (Object.keys(event.input).join() !== "__proto__,command" || event.input.x) throw new Error("lost");
      hook.respond(hook.modify({ ...event.input, constructor: {} }));"""
    stdin = payload(GATE.name, {"tool_input": {"__proto__": {"x": 1}, "command": "ls"}}).stdin
    assert '{"__proto__":{"x":1},"command":"ls","constructor":{}}' in project.write(script).run(stdin).stdout


def test_hooks_that_start_at_once_make_one_cache_which_both_module_systems_keep(project):
    project.write(ECHO)
    processes = [project.start() for _ in range(4)]
    for process in processes:
        process.stdin.write(EXIT_CODE_GATE.stdin)
    assert all(is_echoed(finished(process)) for process in processes)
    made = project.caches()
    assert is_echoed(project.run())
    assert is_echoed(
        project.write(f"(async () => {{ {ECHO} }})();", 'const hook = require("hookonce");', "a.cjs").run()
    )
    assert (len(made), project.caches()) == (1, made)


def test_a_cache_that_does_not_fit_is_replaced(project):
    project.write(ECHO).run()
    [cache] = project.caches()
    size = cache.stat().st_size
    for kept in (0, size // 2):
        os.truncate(cache, kept)
        assert [is_echoed(project.run()) for _ in range(2)] == [True, True]
        assert cache.stat().st_size > size // 2
    for flags in (["--jitless", "--no-expose-wasm"], ["--no-sparkplug"], []):
        assert is_echoed(project.run(flags=flags))
        made = project.caches()
        assert (is_echoed(project.run(flags=flags)), project.caches()) == (True, made)


def test_a_program_that_is_no_hook_makes_no_cache(project):
    assert (project.write("hook.parse({});").run().returncode, project.caches()) == (0, {})


@windows_lacks("limit on a process's file sizes")
def test_a_full_disk_leaves_no_cache(project):
    import resource

    done = project.write(ECHO).run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert (is_echoed(done), project.caches()) == (True, {})


def test_a_bundled_hook_needs_no_package(project):
    project.script = bundled(project.write(f"(async () => {{ {ECHO} }})();").script, project.folder)
    shutil.rmtree(project.folder / "node_modules")
    assert is_echoed(project.run())
