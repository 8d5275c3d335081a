"""The session has moved to a git worktree, while the agent's variable still names the main checkout."""

import sys

import pytest

from conformance.corpus import payload
from hookonce import parse, paths
from tests.projects import git, repository, worktree, write_files
from tests.systems import either, needs_git, needs_symlinks, stand_in

FILES = {"name.txt": "main", "ruff.toml": "", "config/prod.yml": "", "src/shop.py": "NAME = 'main'\n"}
OWN_PROGRAMS = either(".venv/bin", ".venv/Scripts")
both_places = pytest.mark.parametrize("tree", ["main/.claude/worktrees/x", "beside"], indirect=True)


@pytest.fixture
def main(tmp_path, own_home):
    return repository(tmp_path.resolve() / "main", FILES)


@pytest.fixture
def tree(request, main):
    return write_files(worktree(main, main.parent / getattr(request, "param", "beside")), {"name.txt": "tree"})


@pytest.fixture
def moved(ready, main):
    return lambda cwd, *words: ready(*words, agents="claude-code", cwd=cwd, env={"CLAUDE_PROJECT_DIR": str(main)})


def root_of(cwd, project):
    data = payload("claude-code/PreToolUse-Bash", {"cwd": str(cwd)}).data
    return paths.project_root(parse(data, env={"CLAUDE_PROJECT_DIR": str(project)}))


@both_places
def test_the_root_follows_the_session(main, tree):
    write_files(tree, {"library/.git": "gitdir: ../.git/modules/library\n"})
    assert [root_of(tree / name, main) for name in ("", "src", "library")] == [str(tree)] * 3
    assert root_of(main / "src", main) == str(main)
    assert root_of(tree, main / "src") == str(tree / "src")
    assert root_of(main, tree) == str(tree)
    assert root_of(worktree(main, main.parent / "second"), tree) == str(main.parent / "second")


def test_no_other_folder_becomes_the_project(main, tree, own_home):
    other = repository(main.parent / "other", FILES)
    submodule = write_files(main / "library", {".git": "gitdir: ../.git/modules/library\n"})
    write_files(main / ".git/modules/library", {"HEAD": ""})
    copy = write_files(main.parent / "copy", {".git": (tree / ".git").read_text()})
    broken = [
        write_files(main.parent / f"broken{len(text)}", {".git": text}) for text in ("", "gitdir: \0", "a" * 9000)
    ]
    for folder in (other, worktree(other, main.parent / "others"), submodule, copy, *broken, own_home, main.parent):
        assert root_of(folder, main) == str(main)


def test_git_may_write_relative_paths_and_crlf(main, tree):
    (tree / ".git").unlink()
    write_files(tree, {".git": "gitdir: ../main/.git/worktrees/beside\r\n"})
    write_files(main, {".git/worktrees/beside/gitdir": "../../../../beside/.git\r\n"})
    assert root_of(tree, main) == str(tree)


@needs_symlinks
def test_either_folder_may_be_named_through_a_link(main, tree):
    (main.parent / "link").symlink_to(main.parent)
    assert root_of(main.parent / "link/beside", main) == root_of(tree, main.parent / "link/main") == str(tree)


@needs_git
def test_the_worktrees_of_a_bare_repository(main):
    git(main.parent, "clone", "--bare", main, "bare.git")
    first, second = (worktree(main.parent / "bare.git", main.parent / name) for name in ("first", "second"))
    assert (root_of(second, first), paths.other_roots(str(first))) == (str(second), [str(second)])


@both_places
def test_guard_takes_the_worktree_for_the_project(moved, main, tree):
    guard = moved(tree, "guard")
    guard.shell("rm -rf build").expect("approve")
    guard.shell("rm -rf .").expect("block", saying="the whole project")
    guard.shell("git reset --hard").expect("block")


@both_places
def test_guard_still_protects_the_main_checkout_in_a_throwaway_folder(
    ready, moved, tmp_path_factory, monkeypatch, main, tree
):
    far = worktree(main, tmp_path_factory.mktemp("far").resolve() / "far")
    monkeypatch.setenv("TMPDIR", str(main.parent.parent))
    for cwd in (tree, far):
        allowing = ["guard", "--allow", str(main.parent)]
        for guard in (moved(cwd, *allowing), ready(*allowing, agents="codex", cwd=cwd)):
            guard.shell(f"rm -r '{main.parent.as_posix()}/scratch'").expect("approve")
            for target in (main, main / ".git", main / "src"):
                guard.shell(f"rm -r '{target.as_posix()}'").expect("block")
            guard.shell(f"git -C '{main.as_posix()}' reset --hard").expect("block")


def test_the_log_and_a_claude_code_hooks_variable_stay_with_the_main_checkout(moved, check_hook, main, tree):
    moved(tree, "audit", "--file", "log").shell("ls")
    assert [(top / "log").exists() for top in (main, tree)] == [True, False]
    show = [sys.executable, "-c", "import os; open('named', 'w').write(os.environ['CLAUDE_PROJECT_DIR'])"]
    adapted = [sys.executable, "-m", "hookonce", "run", "--as", "claude-code", "--", *show]
    check_hook(*adapted, agents="claude-code", cwd=tree, env={"CLAUDE_PROJECT_DIR": str(main)}).shell("ls")
    assert (tree / "named").read_text() == str(main)


@both_places
def test_a_pattern_from_the_root_holds_in_every_checkout(moved, main, tree):
    for cwd in (tree, main):
        secrets = moved(cwd, "secrets", "--protect", "/config/prod.yml")
        for top in (tree, main):
            secrets.read(top / "config/prod.yml").expect("block")
            secrets.shell(f"cat '{top.as_posix()}/config/prod.yml'").expect("block")
            secrets.read(top / "src/config/prod.yml").expect("approve")


@both_places
def test_the_worktree_is_not_judged_as_a_part_of_the_main_checkout(main, tree):
    patterns = paths.Patterns(["/.claude/", "*.yml", "!/config/prod.yml"], str(tree))
    for top in (tree, main):
        names = ["src/shop.py", "config/prod.yml", "config/test.yml", ".claude/settings.json"]
        assert [patterns.matches(str(top / name)) for name in names] == [False, False, True, True]


@both_places
def test_format_uses_the_main_checkouts_program_in_the_files_own_checkout(moved, main, tree):
    code = "open(sys.argv[-1], 'w').write(open('name.txt').read())"
    stand_in(main / OWN_PROGRAMS / "ruff", code)
    for cwd in (tree, main):
        for top, name in [(tree, "tree"), (main, "main")]:
            write_files(top, {"a.py": ""})
            moved(cwd, "format", "--skip", ".claude/").written(top / "a.py").expect("context")
            assert (top / "a.py").read_text() == name


@both_places
def test_tests_imports_the_worktrees_code_with_the_main_checkouts_environment(moved, main, tree):
    write_files(tree, {"src/shop.py": "NAME = 'tree'\n"})
    installed = f"sys.path += [*os.environ.get('PYTHONPATH', '').split(os.pathsep), {str(main / 'src')!r}]"
    code = f"{installed}\nimport shop\nsys.exit(shop.NAME + ' in ' + open('name.txt').read())"
    stand_in(main / OWN_PROGRAMS / "check", code)
    moved(tree, "tests", "--run", "check").stop().expect("keep_working", saying="tree in tree")
    moved(main, "tests", "--run", "check").stop().expect("keep_working", saying="main in main")


@both_places
def test_context_reads_the_worktree_and_what_only_the_main_checkout_has(moved, main, tree):
    write_files(main, {"personal.md": "notes"})
    show = f'"{sys.executable}" -c "print(open(\'name.txt\').read())"'
    hook = moved(tree, "context", "--file", "name.txt", "--file", "personal.md", "--run", show)
    assert hook.prompt("Hello")[0].context == f"tree\n\nnotes\n\n$ {show}\ntree"


@needs_git
def test_context_names_the_worktrees_branch_however_many_files_have_changed(moved, tree):
    write_files(tree, {f"{number:0100}": "" for number in range(100)})
    lines = moved(tree, "context").prompt("Hello")[0].context.splitlines()
    shown = [line for line in lines if line.startswith(("??", " M"))]
    assert ("## beside" in lines, lines[-1]) == (True, f"(And {101 - len(shown)} more.)")
