"""The package as users get it: built, and installed outside the checkout."""

import json
import shutil
import subprocess
import sys

import pytest

from codegen import ROOT
from codegen.environments import bare_python, install_hookonce
from hookonce._bundle.link import linked_package
from tests.systems import needs_git

SHORT_FORM = b'{"tool_name":"Bash","tool_input":{"command":"git push --force"}}'
TYPED_HOOK = """
from hookonce import Answer, HookEvent, block

def handle(event: HookEvent) -> Answer:
    reveal_type(event.files[0].new_text)
    reveal_type(event.output and event.output.exit_code)
    if event.event == "tool:befor":
        return block(event.prompt)
    return {"action": "approve"} if event.comands else block(event.prompt)
"""


def call(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, **options).stdout


def installed(requirement, folder):
    python = bare_python(folder / "env")
    install_hookonce(python, requirement)
    return python


def assert_hook_runs(python, folder):
    hook = shutil.copy(ROOT / "examples" / "block.py", folder)
    assert json.loads(call(python, "-I", hook, input=SHORT_FORM, cwd=folder))["decision"] == "block"
    script = "import hookonce; from hookonce import Answer; print(hookonce.parse.__module__, hookonce.__version__)"
    assert call(python, "-I", "-c", script, cwd=folder).startswith(b"hookonce 0.")


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)  # by way of the sdist
    return installed(next(folder.glob("*.whl")), folder)


def test_from_a_wheel(from_wheel, tmp_path):
    assert_hook_runs(from_wheel, tmp_path)


@needs_git
@pytest.mark.slow
def test_from_a_git_url(tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__", "conformance", "sdks"))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "All"]):
        call("git", *command, cwd=clone)
    assert_hook_runs(installed(f"git+{clone.as_uri()}", tmp_path), tmp_path)


def test_a_type_checker_sees_the_installed_types(from_wheel, tmp_path):
    (tmp_path / "hook.py").write_text(TYPED_HOOK)
    command = [sys.executable, "-m", "mypy", "--strict", "--python-executable", str(from_wheel), "hook.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.replace("builtins.", "")
    for line, finding in [(5, "str"), (6, "int"), (7, "Non-overlapping"), (9, "comands"), (9, "incompatible type")]:
        assert any(each.startswith(f"hook.py:{line}:") and finding in each for each in report.splitlines()), report


def test_modules_that_define_the_same_name_are_not_linked(tmp_path):
    (tmp_path / "__init__.py").write_text('"""Doc."""\nfrom hookonce.a import f\ndef g(): pass\n')
    (tmp_path / "a.py").write_text('"""Doc."""\ndef f(): pass\ndef g(): pass\n')
    with pytest.raises(ValueError, match="both define g"):
        linked_package(tmp_path)
