"""hookonce.toml: any bytes give whole hooks and rules whose examples run, or an error that names the file."""

from __future__ import annotations

from hookonce._check.examples import trials
from hookonce._install.rule_caveats import dead_rules
from hookonce._project import SetupError
from hookonce._project.loading import hook_file
from hookonce._project.validation import checked_files

SEEDS = [
    b'\xef\xbb\xbfversion = 1\r\nagents = ["codex"]\r\n[hooks.guard]\r\nprotect = "main"\r\nskip = ["push"] # why\r\n',
    b'version = 1\nagents = "pi"\nvendor = false\nhooks.a = { call = "a.py:f", on = "tool:before", timeout = 5 }\n',
    b'version = 1\nagents = []\n[hooks."b.c"]\nshell = """\n[x]\n"""\nas = "event"\ntools = ["mcp:a/*", "bash"]\n',
    b'version = 1\nagents = ["amp"]\n[hooks.m]\nuse = "secrets"\nmask = [\'a+\']\nprotect = "*.x"\nagents = ["amp"]\n',
    b'version = 1\nagents = ["amp"]\n[hooks.format]\nwith = ["*.py=black -q"]\n[hooks.p]\nprogram = ["a", ""]\n',
    b'version = 1\nagents = []\ninclude = "a"\n[rules.b]\ncommand = "git ** p|q -f --a=b $"\nunless = "-n"\nask = "c"\n'
    b'branch = ["*", "!a"]\ninput_from = "env"\nmatches = ["env | git p -f --a b", { cmd = "git %x%" }]\n',
    b'version = 1\nagents = []\n[rules.b]\nwrite = ["a/**", "!~/b/."]\nurl = "*.a:1/b"\nask = "c"\npasses = "rm a"\n',
]
INCLUDED = b'[rules.a]\nread = "a"\nblock = "b"'


def check(data: bytes) -> None:
    try:
        file = hook_file(checked_files("folder", data, None, False, lambda path: INCLUDED), "folder", False)
    except SetupError as error:
        message = str(error)
    else:
        list(dead_rules(file.rules))
        list(trials(file.rules, "/folder"))
        for hook in file.hooks:
            assert sum(each is not None for each in (hook.use, hook.call, hook.program, hook.shell, hook.book)) == 1
            assert hook.events
            assert hook.timeout > 0
        return
    assert "hookonce.toml:" in message
