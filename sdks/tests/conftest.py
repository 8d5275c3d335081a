"""Starting the programs of the SDK that a test has as its parameter `sdk`."""

import subprocess

import pytest

from sdks.tests.drivers import command, environment


@pytest.fixture
def start(sdk, tmp_path):
    started = []

    def start(name, *arguments, env=(), before=(), **streams):
        words = [*before, *command(sdk, name), *arguments]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        variables = environment(tmp_path, dict(env))
        started.append(subprocess.Popen(words, cwd=tmp_path, env=variables, bufsize=0, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def run(start):
    def run(stdin, *arguments, **options):
        process = start(*arguments, **options)
        stdout, stderr = process.communicate(stdin, timeout=60)
        return subprocess.CompletedProcess([], process.returncode, (stdout or b"").decode(), stderr.decode())

    return run
