import os
import random
import subprocess
import sys

import pytest

from conformance.corpus import payload
from hookonce import parse, paths
from hookonce.paths import Patterns, is_inside, resolve

needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege on Windows")
NAMES = ["a", "b", "ab", "a.b", ".a", "B", "a b", "a ", "[", "-", "!a", "#a", "7", "*"]
PIECES = [*"aabb.//**?", "**", "**/", "/**", "[ab]", "[!a]", "[^b]", "[a-c]", "[]a]", "[a-]", "[[:upper:][:digit:]]"]
PIECES += ["\\*", "\\[", "\\ ", " ", "\\!", "\\#", "#", "[--.]", "[a/]", "[c-a]"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    home = tmp_path.resolve()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    (home / "project/src").mkdir(parents=True)
    (home / "other/deep").mkdir(parents=True)
    return home / "project"


def call(tool, path, cwd, project_dir=None):
    changes = {"cwd": str(cwd), "tool_input": {"file_path": str(path), "content": ""}}
    env = {"HOME": os.path.expanduser("~"), "CLAUDE_PROJECT_DIR": str(project_dir or "")}
    return parse(payload(f"claude-code/PreToolUse-{tool}", changes).data, env=env)


def random_pattern(chance):
    text = "".join(chance.choices(PIECES, k=chance.randint(1, 4)))
    # `//` is ours. Some versions of git take `a**/b` for `a` and `**/b`, against the manual.
    is_usable = "//" not in text and all(name.strip("*") == "" or "**" not in name for name in text.split("/"))
    return chance.choice(["", "", "!"]) + text if is_usable else random_pattern(chance)


@pytest.mark.skipif(sys.platform != "linux", reason="the names need a case-sensitive file system")
def test_patterns_agree_with_git(project):
    chance = random.Random(6)
    cases = {}
    for number in range(400):
        root = project / str(number)
        root.mkdir()
        lines = [random_pattern(chance) for _ in range(chance.randint(1, 4))]
        (root / ".gitignore").write_text("\n".join(lines) + "\n")
        (root / "ab").mkdir()
        for _ in range(12):
            name = "/".join(chance.choices(NAMES, k=chance.randint(1, 3)))
            cases[f"{number}/{name}"] = (lines, name, Patterns(lines, str(root)).matches(name))
    git = {"cwd": project, "env": {"PATH": os.environ["PATH"], "HOME": str(project)}, "capture_output": True}
    subprocess.run(["git", "init"], check=True, **git)
    told = subprocess.run(["git", "check-ignore", "-z", "--stdin"], input="\0".join(cases), text=True, **git)
    ignored = set(told.stdout.split("\0")[:-1])
    assert len(cases) / 10 < len(ignored) < len(cases) / 2
    assert [case for path, case in cases.items() if case[2] != (path in ignored)] == []


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        (".env", "/elsewhere/.env", True),
        ("**/keys/*.pem", "/elsewhere/keys/a.pem", True),
        ("/.env", "/elsewhere/.env", False),
        ("src/*.py", "../src/a.py", False),
        ("src/*.py", "lib/../src/a.py", True),
        ("project/", "src/a.py", False),
        ("~/.ssh/", "~/.ssh/id_rsa", True),
        ("~/.ssh/", ".ssh/id_rsa", False),
        ("~/project/src", "src/a.py", True),
        ("//etc/*.conf", "/etc/a.conf", True),
        ("//etc/*.conf", "etc/a.conf", False),
        ("# keys\r\n*.pem\r\n!public.pem\r\n", "a.pem", True),
        ("# keys\r\n*.pem\r\n!public.pem\r\n", "public.pem", False),
        ("*.pem\r\n.env\r", ".env", True),
        ("\ufeff.env\r\n", ".env", True),
        ("caf?", "café", True),
        (".env", "a\0b/.env", True),
        (".env", "~\0/\ud800/.env", True),
    ],
)
def test_patterns_beyond_git(project, pattern, path, expected):
    assert Patterns(pattern, str(project)).matches(path) is expected


@pytest.mark.parametrize("pattern", ["[abc", "secrets\\", "[[:word:]]"])
def test_a_pattern_that_could_never_match_is_refused(pattern):
    with pytest.raises(ValueError, match="the pattern"):
        Patterns(pattern, "/project")


def test_matching_is_not_exponential():
    assert not Patterns("*a" * 60 + "b", "/project").matches("a" * 250)
    assert not Patterns("**/a/" * 60 + "b", "/project").matches("a/" * 250 + "c")


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Work\App\.env",
        "c:/work/app/.ENV",
        r"\\?\C:\Work\App\.env",
        r"\\.\C:\Work\App\.env",
        "/c:/Work/App/.env",
        "file:///C:/Work/App/.env",
        "/c/Work/App/.env",
        "/mnt/c/Work/App/.env",
        "/cygdrive/c/Work/App/.env",
        r"\Work\App\.env",
        r"src\..\.env",
        "C:.env",
        ".env. ",
        ".env::$DATA",
    ],
)
def test_windows_spellings_of_one_file(path):
    assert is_inside(path, r"C:\Work\App")
    assert Patterns("/.env", r"C:\Work\App").matches(path)
    assert not Patterns("/src/.env", r"C:\Work\App").matches(path)


@pytest.mark.core
def test_the_home_of_a_windows_project(monkeypatch):
    monkeypatch.setenv("USERPROFILE", r"C:\Users\dev")
    assert resolve(r"~\a", r"D:\app").lower() == r"c:\users\dev\a"
    assert Patterns("~/.ssh/*", r"D:\app").matches("c:/users/DEV/.ssh/work")
    assert not Patterns("~/.ssh/*", r"D:\app").matches(r"D:\Users\dev\.ssh\work")


@pytest.mark.core
@pytest.mark.parametrize(
    "path", [r"..\x", "D:x", r"C:\Work\App2", r"D:\Work\App", r"\\host\share\Work\App", "/d/Work/App"]
)
def test_outside_on_windows(path):
    assert not is_inside(path, r"C:\Work\App")


def test_inside_through_dots_and_home(project):
    inside = [".", "src/../new/file", "~/project/x", "../project", str(project) + "/", "a~"]
    outside = ["..", "~", "~/project2", "src/../../other", "/", "new/../../x"]
    assert [path for path in inside + outside if is_inside(path, str(project))] == inside
    assert is_inside("..", str(project), str(project / "src"))
    assert is_inside(str(project), project.anchor)


@needs_symlinks
def test_symlinks(project):
    home = project.parent
    (project / "out").symlink_to(home / "other/deep")
    (project / "loop").symlink_to("loop")
    (project / "notes.txt").symlink_to(".env")
    (home / "alias").symlink_to(project)
    assert resolve("out/../x", str(project)) == str(home / "other/x")
    assert not is_inside("out/new", str(project))
    assert not is_inside("out", str(project))
    assert is_inside("out", str(project), follow=False)
    assert not is_inside("out/", str(project), follow=False)
    assert is_inside("loop/x", str(project))
    assert is_inside(str(project / "src"), str(home / "alias"))
    assert Patterns("/.env", str(home / "alias")).matches(str(project / "notes.txt"))
    assert Patterns("/out", str(project)).matches("out/x")
    assert paths.outside(call("Write", "out/../x", project))
    assert not paths.outside(call("Write", "src/../x", project))


def test_the_files_of_an_event(project):
    write, read = call("Write", "../a.lock", project / "src", project), call("Read", "~/other/a.lock", project)
    assert [file.path for file in paths.matching(write, "/a.lock", "write")] == [str(project / "a.lock")]
    assert paths.matching(write, ["*.lock"], "read") == paths.outside(write) == paths.outside(read, "write") == []
    assert paths.outside(read) == paths.matching(read, ["*.lock"]) == read.files
    with pytest.raises(ValueError, match="access must be"):
        paths.outside(write, "edit")


def test_deleting_counts_as_writing(project):
    patch = "*** Begin Patch\n*** Delete File: a.lock\n*** End Patch"
    event = parse(payload("codex/PreToolUse-apply_patch", {"cwd": str(project), "tool_input": {"command": patch}}).data)
    assert paths.matching(event, "*.lock", "write") == paths.matching(event, "*.lock", "delete") == event.files != []


def test_the_project_of_an_agent_that_names_none(project):
    event = call("Read", "a", project / "src")
    (project.parent / ".git").mkdir()
    assert paths.project_root(event) == str(project / "src")
    (project / ".git").mkdir()
    assert paths.project_root(event) == str(project)


def test_the_model_cannot_choose_the_project(project):
    changes = {"cwd": str(project), "tool_input": {"command": "ls", "workdir": "/"}}
    event = parse(payload("hermes/pre_tool_call-terminal", changes).data)
    assert (event.cwd, paths.project_root(event)) == ("/", str(project))


def test_nothing_slow_is_imported():
    script = "import sys, hookonce.paths as p, hookonce.hooks._options; p.Patterns('*', '/').matches('a')"
    source = os.path.dirname(os.path.dirname(os.path.dirname(paths.__file__)))
    command = [sys.executable, "-S", "-c", f"{script}; print(*sys.modules)"]
    loaded = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": source}, text=True).split()
    assert {"re", "fnmatch", "pathlib", "typing", "json", "enum", "argparse"}.isdisjoint(loaded)
