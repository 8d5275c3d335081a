"""However a Python hook ends: its answer, its exit code, and Python's own clean-up."""

import dbm.dumb
import gzip
import shelve
import sys
import zipfile

import pytest

from tests.systems import WINDOWS, windows_lacks
from tests.test_hook_process import EXIT_CODE_GATE, GATE, is_refused

NEEDS_A_TRACE = WINDOWS and sys.version_info < (3, 12)
# What libraries do to the hooks that Python offers.
MEDDLING = {
    "nothing": "pass",
    "excepthook": "sys.excepthook = lambda *_: None",
    "excepthook that exits well": "sys.excepthook = lambda *_: sys.exit(0)",
    "excepthook that leaves at once": "sys.excepthook = lambda *_: os._exit(1)",
    "excepthook that fails": "sys.excepthook = None",
    "trace": "sys.settrace(lambda *_: None)",
    "no trace": "sys.settrace(None)",
    "exit handlers dropped": "import atexit; atexit._clear()",
}
BAD_ENDS = [
    "1 / 0",
    "sys.exit(1)",
    "raise SystemExit('bad')",
    "os._exit(3)",
    "try: sys.exit(0)\nfinally: 1 / 0",
    "try: sys.exit(0)\nfinally: sys.exit(1)",
]
GOOD_ENDS = [
    "pass",
    "sys.exit()",
    "sys.exit(0)",
    "raise SystemExit(0)",
    "os._exit(0)",
    "try: sys.exit(1)\nexcept SystemExit: pass",
    "try: 1 / 0\nexcept Exception: sys.exit(0)",
    "try: sys.exit(1)\nfinally: sys.exit(0)",
]
OPEN_FILES = """
import dbm.dumb, gzip, shelve, zipfile
archive = zipfile.ZipFile("a.zip", "a"); archive.writestr("new", "kept")
packed = gzip.open("a.gz", "wb"); packed.write(b"kept")
shelf = shelve.Shelf(dbm.dumb.open("shelf")); shelf["old"] = "lost"; shelf["old"] = "kept" * 500
"""


@pytest.mark.parametrize("end", BAD_ENDS)
@pytest.mark.parametrize("meddling", MEDDLING)
def test_a_bad_end_blocks_whatever_a_library_has_replaced(hook, meddling, end):
    done = hook.write(f"read('block')\n{MEDDLING[meddling]}\n{end}").run(GATE)
    assert (is_refused(done), done.returncode) == (True, 0), done


@pytest.mark.parametrize("end", GOOD_ENDS)
@pytest.mark.parametrize("before", ["pass", "sys.excepthook = lambda *_: None", "held = open(__file__)"])
def test_a_good_end_approves(hook, before, end):
    done = hook.write(f"read('block')\n{before}\n{end}").run(GATE)
    assert (done.stdout, done.stderr, done.returncode) == ("", "", 0)


@pytest.mark.parametrize(("status", "is_blocked"), [(0, False), (1, True)])
def test_the_status_of_a_main_function_counts(hook, status, is_blocked):
    hook.write(f"from sys import exit\ndef main():\n  read('block')\n  return {status}\nexit(main())")
    assert is_refused(hook.run(GATE)) == is_blocked


def test_the_main_thread_decides_where_another_has_read(hook):
    start = "import threading\nreader = threading.Thread(target=read, args=['block'])\nreader.start(); reader.join()\n"
    assert is_refused(hook.write(start + "sys.exit(1)").run(GATE))
    assert not is_refused(hook.write(start).run(GATE))
    assert is_refused(hook.write(start + "sys.exit(0)").run(GATE)) == NEEDS_A_TRACE


@windows_lacks("SIGCHLD")
def test_a_script_that_ignores_its_children_can_exit_well(hook):
    hook.write("import signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN); read('block'); sys.exit(0)")
    assert hook.run(GATE).stdout == ""


@pytest.mark.parametrize(
    "end",
    [
        "1 / 0",
        "sys.exit(1)",
        "raise KeyboardInterrupt",
        "respond(block('no'))",
        "try: respond(block('no'))\nexcept SystemExit: pass",
        "try: respond(block('no'))\nfinally: sys.exit(1)",
        "run(lambda event: 1 / 0, 'block')",
    ],
)
@pytest.mark.parametrize(("call", "code"), [(GATE, 0), (EXIT_CODE_GATE, 2)], ids=["by stdout", "by exit code"])
def test_open_files_are_closed_as_by_plain_python(hook, call, code, end):
    with zipfile.ZipFile(hook.folder / "a.zip", "w") as archive:
        archive.writestr("old", "kept")
    done = hook.write(f"read('block')\n{OPEN_FILES}\n{end}").run(call)
    assert (is_refused(done, call.agent), done.returncode) == (True, code)
    with zipfile.ZipFile(hook.folder / "a.zip") as archive:
        assert [archive.read(name) for name in ("old", "new")] == [b"kept", b"kept"]
    if sys.version_info < (3, 14):  # whose own gzip fails at the end of any script
        assert gzip.decompress((hook.folder / "a.gz").read_bytes()) == b"kept"
    with shelve.Shelf(dbm.dumb.open(str(hook.folder / "shelf"))) as shelf:
        assert shelf["old"] == "kept" * 500


@pytest.mark.parametrize("end", ["1 / 0", "sys.exit(0)", "sys.exit(1)", "respond(block('no'))"])
def test_each_exit_handler_runs_once_and_in_the_hooks_own_process(hook, end):
    hook.write(f"""
        import atexit
        def note(name, process=os.getpid()):
            with open("log", "a") as log: print(name, process == os.getpid(), file=log)
        atexit.register(note, "older")
        read("block")
        atexit.register(note, "newer")
        {end}
    """).run(GATE)
    assert (hook.folder / "log").read_text().splitlines() == ["newer True", "older True"]


def test_an_exit_handler_that_leaves_at_once_does_not_lift_a_block(hook):
    assert (
        hook.write("import atexit; atexit.register(lambda: os._exit(0)); read('block'); 1 / 0")
        .run(EXIT_CODE_GATE)
        .returncode
        == 2
    )


def test_a_crash_is_printed_once(hook):
    assert hook.write("read()\n1 / 0").run(GATE).stderr.count("Traceback") == 1


def test_code_after_read_is_not_traced(hook):
    """A trace or a profile function makes it 2 to 10 times slower."""
    done = hook.write("read(); respond(block(str([sys.gettrace(), sys.getprofile()])))").run(GATE)
    assert ("[None, None]" not in done.stdout) == NEEDS_A_TRACE


def test_pythons_teardown_waits_until_the_deadlines_thread_has_begun(hook):
    """On a busy machine it may begin late, and an older Python would then use freed memory."""
    hook.write("""
        import _thread, time
        held, start = open("begun", "wb", 0), _thread.start_new_thread
        _thread.start_new_thread = lambda f, given: start(lambda: (time.sleep(0.3), held.write(b"yes"), f(*given)), ())
        read("block")
    """)
    assert (hook.run(GATE).returncode, (hook.folder / "begun").read_bytes()) == (0, b"yes")
