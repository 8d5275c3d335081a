"""The files that a call reads, writes or deletes, and the patterns that reach them."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from hookonce import paths
from hookonce.hooks import secrets
from hookonce.paths import _reach
from hookonce.paths._touched import Touches, program_files
from hookonce.shell import programs
from tests.hook_calls import action_on_line, event_of, make_files
from tests.systems import needs_git, needs_symlinks

NAMES = (
    "a.txt",
    "b.txt",
    "m/1.sql",
    "m/2.sql",
    "m/old/0.sql",
    "src/app.py",
    "src/x.lock",
    "new/m/3.sql",
    "app/[id].ts",
)
DIFF = "--- a/m/1.sql\n+++ b/m/1.sql\n@@ -1 +1 @@\n-A=1\n+B=2\n"
GIT_DIFF = (
    "diff --git a/a.txt b/c.txt\nsimilarity index 100%\nrename from a.txt\nrename to c.txt\n"
    "diff --git a/b.txt b/b.txt\ndeleted file mode 100644\n--- a/b.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-A=1\n"
)


@pytest.fixture
def project(tmp_path, own_home):
    folder = make_files(tmp_path.resolve() / "project", *NAMES)
    (folder / "fix.diff").write_text(DIFF)
    (folder / ".git").mkdir()
    return folder


def summary(files, root):
    """As `read:a delete:b/ write:c?`, where `/` marks a tree and `?` what is not certain."""

    def shown(file):
        path = file.path.replace("\\", "/").replace(str(root).replace("\\", "/"), ".").removeprefix("./")
        return f"{file.access}:{path}{'/' * file.is_tree}{'?' * (not file.is_certain)}"

    return " ".join(sorted(set(map(shown, files))))


def wrong(table, root, shell=None):
    given = {line: summary(paths.shell_files(line, shell, str(root)), root) for line in table}
    return {line: files for line, files in given.items() if files.split() != sorted(table[line].split())}


# These are run for real too.
HARMLESS = {
    "echo x > c 2>/dev/null; cat < a.txt >> b.txt 2>&1": "write:c read:a.txt write:b.txt",
    "{ cd m; echo x; } > c": "write:c",
    "cd m && sed -i s/A/B/ 1.sql 2.sql": "write:m/1.sql write:m/2.sql",
    "sed -E -i -e s/A/B/ -e s/1/2/ a.txt": "write:a.txt",
    "sed -ni s/A/B/p a.txt": "write:a.txt",
    "sed --in-place s/A/B/ a.txt": "write:a.txt",
    "sed -n 1p m/1.sql; grep -i A m/2.sql; head -n 5 a.txt": "read:m/1.sql read:m/2.sql read:a.txt",
    "perl -pi -e s/A/B/ a.txt": "write:a.txt",
    "perl -Mstrict -ne print a.txt": "read:a.txt",
    "echo x | tee -a a.txt c": "write:a.txt write:c",
    "cp a.txt m": "read:a.txt write:m/a.txt",
    "cp m/1.sql c": "read:m/1.sql write:c",
    "cp -t src m/*.sql": "read:m/*.sql write:src/1.sql write:src/2.sql",
    "cp -r new/m .": "read:new/m/ write:m/",
    "mkdir -p m d && cp a.txt d": "write:d read:a.txt write:d/a.txt",
    "mv a.txt b.txt m/": "delete:a.txt delete:b.txt write:m/a.txt write:m/b.txt",
    "mv m n": "delete:m/ write:n/",
    "rm -f a.txt -- b.txt": "delete:a.txt delete:b.txt",
    "rm -rf m": "delete:m/",
    "for f in a b; do unlink $f.txt; done": "delete:a.txt delete:b.txt",
    "truncate -s 0 a.txt; touch -r a.txt c": "write:a.txt write:c",
    "dd if=a.txt of=c bs=1": "read:a.txt write:c",
    "install -m 644 a.txt m": "read:a.txt write:m/a.txt",
    "ln -s a.txt c": "write:c",
    "sort -o c a.txt": "read:a.txt write:c",
    "gzip a.txt": "delete:a.txt write:a.txt.gz",
    "tar czf c.tgz -C m old": "read:m/old/ write:c.tgz",
    "find m -name '*.sql' -delete": "delete:m/**/*.sql",
    "find . -name '*.lock' -exec rm {} +": "delete:**/*.lock",
    "find m -maxdepth 1 -type f | sort | xargs sed -i s/A/B/": "write:m/*",
    "echo a.txt b.txt | xargs rm": "delete:a.txt delete:b.txt",
    "patch -p1 < fix.diff": "read:fix.diff write:m/1.sql",
    "patch -p1 --dry-run -i fix.diff": "read:fix.diff",
    f"patch -d m -p2 <<E\n{DIFF}E": "write:m/1.sql",
    'awk \'$1 > "5" { print $1 > "c" }\' a.txt': "read:a.txt write:c",
    "git rm -q a.txt; git rm -q --cached b.txt": "delete:a.txt",
    "git --config-env a.b=PATH --namespace x rm m/1.sql": "delete:m/1.sql",
    "git -C m mv 1.sql old": "delete:m/1.sql write:m/old/1.sql",
    "git apply fix.diff": "read:fix.diff write:m/1.sql",
    f"git apply <<E\n{GIT_DIFF}E": "delete:a.txt write:c.txt delete:b.txt",
    "sed -i s/B/C/ fix.diff; git apply fix.diff": "write:fix.diff read:fix.diff write:m/1.sql",
    f"cat > c <<E\n{DIFF}E\ngit apply c": "write:c read:c write:m/1.sql",
    "git diff m/1.sql; git log -- a.txt; git apply --check fix.diff": "read:m/1.sql read:fix.diff",
    "python3 -c \"open('c', 'w').write(open('a.txt').read())\"": "write:c read:a.txt",
    "python3 -c \"import os, shutil; os.remove('a.txt'); shutil.move('b.txt', 'm')\"": (
        "delete:a.txt delete:b.txt write:m/b.txt"
    ),
    "python3 - <<E\nfrom pathlib import Path\np = Path('m') / '1.sql'\np.write_text(p.read_text() + 'x')\nE": (
        "read:m/1.sql write:m/1.sql"
    ),
    "python3 -c \"print('os.remove(\\\"c\\\")'); ['c'].remove('c')\"": "",
    'perl -e \'open(my $f, ">", "c"); unlink "a.txt"\'': "write:c delete:a.txt",
}
OTHERS = {
    "sed -i '' s/A/B/ a.txt; sed -i .bak -e s/A/B/ b.txt": "write:a.txt write:b.txt",
    "sed -i.bak s/A/B/ .profile": "write:.profile",
    "gawk -i inplace -v a=1 '{ print }' a.txt; yq -i .a=1 b.yml": "write:a.txt write:b.yml",
    "sudo tee c < a.txt": "write:c read:a.txt",
    "bash -c 'cd m; rm 1.sql' > c": "delete:m/1.sql write:c",
    "ssh host 'rm -r m' > c": "write:c",
    "diff <(cat a.txt) - > >(tee c)": "read:a.txt write:c",
    'rm "$f" m/$g': "delete:$f? delete:m/$g?",
    "rm $(git rev-parse --show-toplevel)/a.txt": "delete:a.txt",
    "grep -rl A m --include='*.sql' | xargs sed -i s/A/B/": "read:m/ read:*.sql/ write:m? write:m/**/*.sql?",
    "git checkout -- a.txt; git checkout main m; git checkout main; git checkout -b b.txt": "write:a.txt write:m/",
    "git restore -s HEAD~ a.txt; git restore --staged b.txt": "write:a.txt",
    "git stash push -m b.txt a.txt; git stash pop; git clean -fd m; git clean -n src": "write:a.txt delete:m/",
    "git show HEAD:a.txt; git commit -m 'rm m/1.sql'": "read:a.txt",
    "apply_patch <<E\n*** Begin Patch\n*** Delete File: a.txt\n*** End Patch\nE": "delete:a.txt",
    "curl -d @a -F 'x=@b;type=c' --data-binary @d -T e -sSo f -H 'g: h' --cacert i https://j/k": (
        "read:a read:b read:d read:e write:f"
    ),
    "curl -d a=b@c -d @- -O https://h/x.zip; wget --post-file=a -qO- https://h/y": "write:x.zip read:a",
    "wget -P m https://h/y.sql?a=1": "write:m/y.sql",
    "scp -i key -r m a.txt host:d; scp host:/x/y.sql m": "read:m/ read:a.txt write:m/y.sql",
    "rsync -a --delete new/ m; rsync -an new/ src": "read:new/ write:m/ delete:m/",
    "rsync -av --exclude x new m": "read:new/ write:m/new/",
    "zip -r c m -x '*.a'; unzip -l d.zip; unzip e.zip -d m": "read:m/ write:c.zip read:d.zip read:e.zip write:m",
    "tar -xzf c.tgz -C m; tar tf d.tar; tar cf - src": "read:c.tgz write:m read:d.tar read:src/",
    "psql -d db -f c.sql; pg_dump -f d.sql db": "read:c.sql write:d.sql",
    "npx prettier --write a.txt; prettier --check b.txt; gofmt -w c.go": "write:a.txt read:b.txt write:c.go",
    "python -m black -l 80 src; ruff format --check a.txt; uv run ruff check --fix c.py": (
        "write:src read:a.txt write:c.py"
    ),
    "pnpm eslint --fix c.js; eslint --fix-dry-run a.txt": "write:c.js read:a.txt",
    "node -e \"fs.writeFileSync('c', 'x'); fs.rmSync('m', {recursive: true})\"": "write:c delete:m/",
    "ruby -e 'File.write(\"c\", 1)'; php -r 'unlink(\"d\");'": "write:c delete:d",
    "python -c \"import os; os.system('rm a.txt')\"": "delete:a.txt",
    "python -c \"open('m/$n.sql', mode='a')\"": "write:m/$n.sql?",
    "sd A B a.txt; rename s/a/b/ b.txt; vim -es +wq c": "write:a.txt delete:b.txt write:c",
    "git ls-files m | xargs rm; ls src | xargs rm": "delete:m delete:m/**/* delete:{}?",
    "python -c \"[os.remove(f) for f in glob('m/*')]; x.copy('c', 'd')\"": "delete:m/*",
    "python -c \"open('c', encoding='e', mode='w')\"": "write:c",
    "make test; ls m; echo a.txt; rm --help": "",
    "cat a.txt\nrm m/1.sql 'open": "read:a.txt read:m/1.sql? write:m/1.sql?",
}
POWERSHELL = {
    "'x' > c; echo y >> m\\1.sql; gc a.txt 2>$null": "write:c write:m/1.sql read:a.txt",
    "Set-Content a.txt x; 'x' | Out-File -Append b.txt; gc c | Add-Content d": "write:a.txt write:b.txt read:c write:d",
    "rm a.txt,b.txt; Remove-Item m -Recurse; rm src -WhatIf; rm Env:A": "delete:a.txt delete:b.txt delete:m/",
    "gci m -Recurse -Filter *.sql | Remove-Item": "delete:m/**/*.sql",
    "gci m | ? Length -gt 5 | % { rm $_.FullName }": "delete:m/*?",
    "Copy-Item a.txt m; Move-Item b.txt -Destination c": "read:a.txt write:m/a.txt delete:b.txt write:c",
    "Rename-Item m\\1.sql 9.sql": "delete:m/1.sql write:m/9.sql",
    "New-Item m -Name c; New-Item -ItemType Directory -Force m": "write:m/c",
    "iwr https://h -InFile a.txt -OutFile c": "read:a.txt write:c",
    "Compress-Archive m c.zip; Expand-Archive d.zip src": "read:m/ write:c.zip read:d.zip write:src",
    "[IO.File]::WriteAllText('c', 'x'); [IO.File]::ReadAllText('d'); (gi a.txt).Delete()": (
        "write:c read:d delete:a.txt"
    ),
    "Select-String A m\\1.sql; git checkout -- m\\2.sql": "read:m/1.sql write:m/2.sql",
}
CMD = {
    "echo x> m\\1.sql 2>nul & type a.txt": "write:m/1.sql read:a.txt",
    "del /q a.txt m & rd /s /q src": "delete:a.txt delete:m/* delete:src/",
    "del /s *.sql": "delete:*.sql delete:**/*.sql",
    "copy /y a.txt m & move b.txt c": "read:a.txt write:m/a.txt delete:b.txt write:c",
    "ren m\\1.sql 9.sql": "delete:m/1.sql write:m/9.sql",
    "robocopy new m /mir & xcopy /e new src": "read:new/ write:m/ delete:m/ write:src/",
}


def test_posix_shells(project):
    assert not wrong({**HARMLESS, **OTHERS}, project)


def test_windows_shells(project):
    assert {**wrong(POWERSHELL, project, "powershell"), **wrong(CMD, project, "cmd")} == {}


@needs_git
@pytest.mark.skipif(sys.platform != "linux", reason="the lines are for GNU's tools")
def test_the_real_programs_change_just_that(project, tmp_path):
    def contents(folder):
        files = [path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts]
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    commit = "git init -q --template= && git add . && git -c user.name=a -c user.email=a@b commit -qm a"
    subprocess.run(commit, shell=True, cwd=project, check=True)
    before, differences = contents(project), {}
    for number, line in enumerate(HARMLESS):
        if not all(shutil.which(name) for name in ("perl", "patch", "python3") if name in line):
            continue
        copy = shutil.copytree(project, tmp_path / str(number))
        subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=copy, check=True)
        subprocess.run(["bash", "-c", line], cwd=copy, check=True, capture_output=True, stdin=subprocess.DEVNULL)
        after, files = contents(copy), [x for x in paths.shell_files(line, cwd=str(project)) if x.access != "read"]
        for name in before.keys() | after.keys():
            patterns = paths.Patterns("/" + name.replace("[", "\\["), str(project))
            if any(map(patterns.reaches, files)) != (before.get(name) != after.get(name)):
                differences[line] = name
    assert differences == {}


def test_new_text(project):
    table = [
        (None, "echo -n a b > c", "a b"),
        (None, "printf '%s\\n' a b >> c", "a\nb\n"),
        (None, "cat > c <<E\na $b\nE", "a $b\n"),
        (None, "echo a | sudo tee c", "a\n"),
        (None, "echo a 2> c", None),
        (None, "make | tee c", None),
        (None, "cat a.txt > c", None),
        (None, "sed -i 's/old/new/g' c", "new"),
        (None, "git apply fix.diff", "B=2"),
        (None, "git apply -R fix.diff", "A=1"),
        (None, "python -c \"open('c', 'w').write('a')\"", "a"),
        ("powershell", "Set-Content c 'a','b'", "a\nb"),
        ("powershell", "'a' > c", "a"),
        ("cmd", "echo a> c", "a\n"),
    ]
    for shell, line, text in table:
        assert [x.new_text for x in paths.shell_files(line, shell, str(project)) if x.access == "write"] == [text], line


def verdict(line, pattern, root, accesses=("write", "delete"), shell=None):
    patterns = paths.Patterns(pattern.split(), str(root))
    verdicts = [patterns.reaches(x) for x in paths.shell_files(line, shell, str(root)) if x.access in accesses]
    return True if True in verdicts else None if None in verdicts else False


# For each pattern: what reaches it, what may, and what does not.
REACHING = {
    "/m/": (
        "rm -r m|rm -rf .|rm -r ../project|mv m n|rm -r *|rm m/*|rm ?/1.sql|rm m/$f|cp $f m|cp -r new/. .|black m"
        "|find . -path '*/old/*' -delete"
        "|find . -name '*.sql' -delete|find . -name old -exec rm -r {} +|git checkout -- m|tar xf a -C m"
        "|rm m/{1,9}.sql",
        'git checkout .|grep -rl A . ¦ xargs rm|rm $d/m/1.sql|cd m; rm "$f"|cd $d; rm -r m|rsync -a --delete src/ .'
        "|find . -mtime +1 -delete|git rm '*.sql'|rm -r !(src)",
        'rm "$f"|rm -rf $a/$b|rm -rf "$d"/*|rm $d/a.txt|cp $f .|rm *|rm -r src|rm src/$f|cp -r src/. .|cp -r m n'
        "|black ."
        "|cat m/1.sql|find . -name '*.pyc' -delete|find . -name '*.sql' -not -path './m/*' -delete|mkdir -p m"
        "|find . -path ./m -prune -o -name '*.sql' -exec rm {} +|cd $(mktemp -d); rm -r m|echo > /tmp/$f"
        "|find . -type d -empty -delete|git diff --name-only ¦ xargs prettier -w|mv a.txt src/b"
        "|find . -maxdepth 1 -type f -exec rm -rf {} +|find . -path '*/cache/*' -delete",
    ),
    "*.lock": (
        "rm -r src|rm src/*|rm $d/a.lock|rm $n.lock|rm */*.l*|mv src lib|cp -r src lib",
        "git restore src",
        'rm -r m|rm m/*|rm m/$f|rm "$f"|rm $f.bak|echo > /tmp/out_$n|rm -r missing',
    ),
    "/m/old/*.sql": ("rm -r m|rm m/old/*", "rm m/$f|rm m/old/0_$n|rm $d/old/0.sql", "rm m/*.sql|rm m/old/$n.txt"),
    "/m/* !/m/1.sql": ("rm m/*.sql|rm -r m", "rm m/$f", "rm m/1*|rm m/1.sql"),
    "m/.": ("rm -r m|rm -r .|mv m n", "", "rm m/1.sql|rm -r m/old|rm -r m/*"),
    "/gone/deep/**": ("rm -r gone", "rm -r gone/*", "rm -r other|rm *.txt"),
    "/app/[[]id].ts": ("rm 'app/[id].ts'|rm app/*", "", "rm app/i.ts"),
}


@pytest.mark.parametrize("pattern", REACHING)
def test_reaching(project, pattern):
    expected = {
        line.replace("¦", "|"): answer
        for lines, answer in zip(REACHING[pattern], (True, None, False))
        for line in lines.split("|")
        if line
    }
    assert {line: given for line in expected if (given := verdict(line, pattern, project)) is not expected[line]} == {}


def test_reading_a_folder_reaches_only_the_folder(project, own_home):
    table = [
        ("tar c .", "/.", True),
        ("tar c ..", "/.", True),
        ("zip -r a *", "/.", True),
        ("tar c src", "/.", False),
        ("scp -r ~ host:", "~/.", True),
        ("tar c ~/.ssh", "~/.ssh/*", True),
        ("grep -r A m", "m/**", True),
        ("grep -r A .", "m/**", False),
        ("scp -i ~/.ssh/a b host:", "~/.ssh/*", False),
    ]
    assert [row for row in table if verdict(*row[:2], project, ["read"]) is not row[2]] == []


def test_a_project_on_windows():
    table = [
        ("Remove-Item -Recurse .\\DB", True),
        ("Set-Content c:/work/db/m/1.sql x", True),
        ("rm db\\m\\$name", True),
        ("rm -Recurse d*", None),
        ("rm -Recurse build; mv a.txt db", False),
    ]
    assert [row for row in table if verdict(row[0], "db/m/**", "C:\\work", shell="powershell") is not row[1]] == []


@needs_symlinks
def test_symlinks(project):
    (project / "src" / "link").symlink_to(project / "m" / "old")
    lines = ("echo > src/link/a", "echo > src/link/../a", "rm src/*/0.sql", "rm src/link/$f")
    assert [line for line in lines if verdict(line, "/m/", project) is not True] == []


def test_tools(project):
    table = [
        ("Read", {"file_path": "a.txt"}, "read:a.txt"),
        ("Write", {"file_path": "c", "content": "x"}, "write:c"),
        ("Grep", {"pattern": "A", "path": "m"}, "read:m/"),
        ("Bash", {"command": "mv a.txt c"}, "delete:a.txt write:c"),
        ("mcp__fs__read_file", {"path": "a.txt"}, "read:a.txt"),
        ("mcp__fs__edit_file", {"path": "a.txt", "edits": [{"oldText": "y", "newText": "x"}]}, "write:a.txt"),
        ("mcp__fs__move_file", {"source": "m", "destination": "./n"}, "delete:m/ write:n"),
        ("mcp__fs__move_file", {"source": "a.txt", "destination": "m/9.sql"}, "delete:a.txt write:m/9.sql"),
        ("mcp__fs__frobnicate", {"path": "a.txt"}, "read:a.txt write:a.txt?"),
        ("mcp__git__delete_branch", {"repo_path": "."}, ""),
        ("mcp__sh__run", {"command": "rm 1.sql", "directory": "m"}, "delete:m/1.sql"),
        ("mcp__db__run", {"command": "select 1 where a > b"}, ""),
    ]
    for tool, arguments, expected in table:
        files = paths.touched(event_of(tool, arguments, project))
        assert summary(files, project) == expected, tool
        assert "x" not in str(arguments.values()).split("'") or files[0].new_text == "x"


def test_matching_and_outside_take_commands_on_request(project):
    event = event_of("Bash", {"command": 'cat m/2.sql; rm m/1.sql ../c "$f"'}, project)
    assert paths.matching(event, "/m/") == paths.outside(event) == []
    assert summary(paths.matching(event, "/m/", "write", commands=True), project) == "delete:m/1.sql"
    assert [file.path for file in paths.outside(event, commands=True)] == [str(project.parent / "c")]
    with pytest.raises(ValueError, match="access must be"):
        paths.touched(event, "change")


def test_brackets_in_the_project_are_no_wildcard(tmp_path):
    root = make_files(tmp_path.resolve() / "[a]", "m/1.sql")
    event = event_of("Bash", {"command": "find . -name '*.sql' | xargs rm"}, root)
    assert paths.matching(event, "/m/", commands=True)
    assert not paths.outside(event, commands=True)


def test_one_program(project):
    *_, curl = programs("cd m; sudo curl -T 1.sql host < 2.sql", cwd=str(project))
    assert summary(program_files(curl), project) == "read:m/1.sql read:m/2.sql"
    assert {file.program for file in program_files(curl)} == {curl}


def test_secrets_sees_what_is_not_among_the_words(project):
    make_files(project, ".env")
    patch = "git apply <<E\n" + DIFF.replace("m/1.sql", "{}") + "E"
    for line in (patch, "find . -name {} -delete"):
        assert [action_on_line(secrets, line.replace("{}", name), project) for name in ("a", ".env")] == [
            "approve",
            "block",
        ]


def test_a_limit_is_no_pass(project, monkeypatch):
    event = event_of("Bash", {"command": "eval " * 60 + "rm a"}, project)
    assert not Touches(event).is_complete
    assert paths.matching(event, "/m/", "write", commands=True)
    assert paths.outside(event, "write", commands=True)
    monkeypatch.setattr(_reach, "MOST_STEPS", 2)
    assert verdict("rm -r m", "*.lock", project) is None


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        ("rm", " a"),
        ("cp", " */*"),
        ("rm a", "/$b"),
        ("rm ", "["),
        ("find . -delete", " -name a -prune -o"),
        ("find . -delete", " -exec a"),
        ("", "git apply fix.diff;"),
        ("", "echo a >> c; patch < c;"),
        ("python - <<E\n", "open(("),
        ("python - <<E\n", "open('$a')\n"),
        ("sed", " -i ''"),
    ],
)
@pytest.mark.slow
def test_long_lines_end_soon(project, start, piece):
    began = time.process_time()
    verdict(start + piece * 3000, "/m/ *.lock", project)
    assert time.process_time() - began < 5


def test_a_tool_call_loads_no_reader_of_shells(shipped):
    code = (
        "import sys, hookonce; from hookonce import paths\n"
        "call = {'hook_event_name': 'PreToolUse', 'tool_name': 'Write', 'tool_input': {'file_path': 'a'}}\n"
        "assert paths.matching(hookonce.parse(call), 'a', commands=True) and 'hookonce.shell' not in sys.modules\n"
        "assert len(paths.shell_files('git mv a b; curl -o c h; find d -type f -delete')) == 4"
    )
    subprocess.run([sys.executable, "-S", "-c", code], env={**os.environ, "PYTHONPATH": str(shipped)}, check=True)
