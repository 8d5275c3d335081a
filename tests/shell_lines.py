"""Command lines for tests: the labelled ones, which are never run, and generated harmless ones."""

import json
import shlex
import shutil
from pathlib import Path

DEPTH = 3
STAND_INS = ("p", "q")
PRELUDE = "v='one two'; w=; list=(x 'y z'); export e=E; "
PLAIN = ["a", "-b", "c.d", "é", "=", "x,y", "%", "a#", "{}", "]"]
QUOTED = ["''", "'a b'", "'$v'", "'\"'", "'\\'", '""', '"a  b"', '"\'"', '"\\$v"', '"\\a"', '"\\\\"', '"#;|&"', "'\n'"]
ESCAPED = ["\\ ", "\\'", '\\"', "\\$v", "\\;", "\\\\", "a\\\nb", "$'a\\tb'", "$'\\x41\\101\\''", '$"a"']
EXPANDED = [
    *("${v}", '"$v"', "${w}", '"$w"', "${e}", '"${w:-a b}"', "${w:-$v}", '"${v%two}"', "${v#one}"),
    *('"${list[@]}"', "${list[@]}", '"${list[*]}"', "{1,2}", "{a,{b,}}", "{1..3}", "'{1,2}'"),
    *("$(echo a b)", '"$(echo "a  b")"', "`echo a`", '"$(pwd)"'),
]
# No slash and no redirection to a file, so whatever these add up to stays in its folder and runs only stand-ins.
# A bare `$` stands apart, because after a variable it keeps bash from splitting the word.
SOUP = [
    *(" ", " ", " ", "\n", ";", " p ", " p ", " q ", "a", "$v", "$w", "'", '"', "\\", "`", "$(", "(", ")", "${w:-"),
    *("{", "}", "{ ", "; }", ",", "#", "|", "&&", " $ ", "$'", "<<E\n", "<<'E'\n", "\nE\n", "<<<", "w=", "<(", "! "),
    *("if ", "; then ", "; fi", "case a in a)", ";; esac", "for w in ", "; do ", "; done", "eval ", "[[ ", " ]]"),
]


def labelled(*names):
    files = [Path(__file__).parent / "guard_lines" / f"{name}.jsonl" for name in names]
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def soup(random):
    return PRELUDE + "p " + "".join(random.choices(SOUP, k=random.randint(1, 9)))


class Generator:
    """Scripts in which every stand-in runs. With `wrappers`, the real ones are named by their full paths."""

    def __init__(self, random, wrappers):
        self.random = random
        self.wrappers = wrappers
        self.count = 0

    def script(self):
        return PRELUDE + self.command(DEPTH)

    def word(self):
        pieces = self.random.choice([PLAIN, PLAIN + QUOTED + ESCAPED, PLAIN + QUOTED + ESCAPED + EXPANDED])
        return "".join(self.random.choices(pieces, k=self.random.randint(1, 3)))

    def simple(self):
        self.count += 1
        name = self.random.choice(["p", "q", "'p'", "\\q", 'p""'] if self.wrappers else STAND_INS)
        return " ".join([name, f"n{self.count}", *(self.word() for _ in range(self.random.randint(0, 3)))])

    def command(self, depth):
        if depth == 0:
            return self.simple()
        shapes = [
            *("{A}; {B}", "{A}\n{B}", "{A} && {B}", "{S} | {T}", "{S} & wait", "( {A} )", "{{ {A}; }}"),
            *("u=1 {S}", "{S} 2>&1 </dev/null", "{S} # p no\n{T}", ': "$( {A} )"', "u=$( {A} )", ": <( {A} )"),
            *("if {S}; then {A}; fi", "for i in 1; do {A}; done", "while {S}; do {A}; break; done"),
            *("case a in b|a) {A};; esac", "f{N}() {{ {A}; }}; f{N}", "[[ -z $( {A} ) ]]"),
            '(cd "$HOME/sub" && {A})',
        ]
        if depth == DEPTH:  # inside a substitution, bash 5.2 loses a `;` that follows a here-document
            shapes += [": <<E\n$({S})\nE\n{A}", ": <<'E'\n$(p no)\nE\n{A}"] * 3
        if self.wrappers:
            shapes += ["eval {Q}", "command {S}", "(exec {S})", "(trap {Q} EXIT)", "{bash} -c {P}", "echo {P} | {bash}"]
            shapes += ["{env} -u u a=1 {S}", "{timeout} -k 9 60 {S}", "{nice} -n 1 {S}"] * bool(shutil.which("timeout"))
            shapes += ["echo 1 2 | {xargs} {S}", "echo 1 | {xargs} -I@ {S} @", "{find} . -prune -exec p n{N} \\;"]
        shape = self.random.choice(shapes)
        self.count += 1
        fields = {
            name: shlex.quote(shutil.which(name) or "") for name in ("bash", "env", "timeout", "nice", "xargs", "find")
        }
        fields.update(N=self.count, S=self.simple(), T=self.simple())
        inner = self.command(depth - 1)
        fields.update(A=inner, Q=shlex.quote(inner), P=shlex.quote(PRELUDE + inner))
        return shape.format(B=self.command(depth - 1) if "{B}" in shape else "", **fields)
