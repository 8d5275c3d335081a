"""How programs take files: which of their arguments are none, and which they only load."""

from __future__ import annotations


class Usage:
    """What a program's options mean, each field with spaces between. What no field names may be a file.

    text     options whose value is no file
    files    options whose value is one
    marked   options whose value names one only after `@` or `<`
    named    those of the above that take a name before their value
    pattern  options that give the pattern or the filter. Without them the first operand is it. None if it has none
    loads    options whose file it uses and does not print. `*` stands for its operands
    shows    options and operands with which it prints what it loads
    quiet    options with which it prints nothing of a file
    """

    def __init__(
        self,
        text: str = "",
        files: str = "",
        marked: str = "",
        named: str = "",
        pattern: str | None = None,
        loads: str = "",
        shows: str = "",
        quiet: str = "",
    ) -> None:
        self.text = text
        self.files = files
        self.marked = marked
        self.named = named
        self.pattern = pattern
        self.loads = loads
        self.shows = shows
        self.quiet = quiet


# fmt: off
NAMES_ONLY = {
    "ls", "tree", "stat", "test", "[", "[[", "echo", "printf", "find", "fd", "fdfind", "du", "wc", "file", "basename",
    "dirname", "realpath", "readlink", "cd", "pushd", "mkdir", "touch", "chmod", "chown", "chgrp", "export", "ssh",
    "ssh-add", "ssh-copy-id", "md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "tr",
    "git check-ignore", "git check-attr", "git status", "git ls-files", "git ls-tree", "git config", "git branch",
    "git switch", "git push", "git pull", "git fetch", "git remote",
}
# Their operands are files, whether or not those exist. To any other program a word is one only if it does.
FILE_TOOLS = {
    "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack", "sed", "gsed", "awk", "gawk", "mawk", "jq", "gojq", "yq",
    "cat", "tac", "nl", "head", "tail", "less", "more", "bat", "cut", "sort", "diff", "strings", "xxd", "od", "base64",
    "source", ".", "cp", "mv", "ln", "rm", "tee", "dd", "install", "tar", "zip", "scp", "rsync", "curl", "git",
    "openssl", "ssh-keygen", "vi", "vim", "nano", "",
}
MIXED_OPERANDS = {"git", "curl", "openssl", "ssh-keygen", "source", ".", ""}
INTERPRETERS = {"python", "py", "node", "ruby", "perl", "php", "deno", "bun"}
COPIERS = {"cp", "mv", "install"}
# fmt: on

# These mean the same to every program.
TEXT_OPTIONS = "--exclude --exclude-dir --ignore --message --grep --regexp"
# And these to every program but the file tools.
ENVIRONMENT_OPTIONS = "--env-file --env-file-if-exists --envfile --env-path --dotenv"
KEY_OPTIONS = """
    --cacert --ca-cert --cafile --ca-file --ca-bundle --ca-certificate --certificate-authority --cert --certfile
    --cert-file --certificate --client-cert --client-certificate --client-key --key --keyfile --key-file --private-key
    --identity-file --ssl-ca --ssl-cert --ssl-certfile --ssl-key --ssl-keyfile --tls-cert --tls-cert-file --tls-key
    --tls-key-file --tlscacert --tlscert --tlskey --kubeconfig
"""
# How a command or inline code prints the environment that it was given.
ENVIRONMENT_COMMANDS = ("env", "printenv", "set", "export", "declare")
ENVIRONMENT_IN_CODE = ("process.env", "Deno.env", "Bun.env", "meta.env", "os.environ", "getenv", "ENV[", "$ENV", "%ENV")

_CONTEXT = "-A -B -C -m --after-context --before-context --max-count"
_GREP = Usage(
    text=f"-e {_CONTEXT} --context -d -D --directories --devices --label --binary-files --group-separator",
    files="-f --file --include --exclude-from",
    pattern="-e --regexp -f --file",
    quiet="-q --quiet --silent -c --count",
)
_SED = Usage(text="-e --expression --line-length", files="-f --file", pattern="-e --expression -f --file")
_AWK = Usage(
    text="-F -v -e --field-separator --assign --source",
    files="-f --file -i --include",
    pattern="-e --source -f --file",
)
_JQ = Usage(
    text="--arg --argjson --indent -L",
    files="-f --from-file --slurpfile --rawfile --argfile",
    named="--arg --argjson --slurpfile --rawfile --argfile",
    pattern="-f --from-file",
)
_HISTORY = "-S -G -I --author --committer --since --until --date --word-diff-regex"
_MESSAGE = Usage(text="-m --author --trailer", files="-F --file")
_CONTAINERS = Usage(text="-e --env --name --label --format", shows="config convert", quiet="--quiet -q --services")
_CLUSTER = Usage(shows="view --dry-run template")
_SSH_COPY = Usage(text="-o -P -J", loads="-i -F")
_PUBLIC_PART = Usage(files="-out -keyout", loads="* -in -CA -CAfile -CAkey -signkey -key -cert -untrusted")

USAGES = {
    **dict.fromkeys(["grep", "egrep", "fgrep", "zgrep"], _GREP),
    **dict.fromkeys(["sed", "gsed"], _SED),
    **dict.fromkeys(["awk", "gawk", "mawk"], _AWK),
    **dict.fromkeys(["jq", "gojq"], _JQ),
    "yq": Usage(
        text="--arg --argjson --expression -I --indent -o --output-format -p --input-format",
        files="--from-file --slurpfile --rawfile",
        named=_JQ.named,
        pattern="--expression --from-file",
    ),
    "rg": Usage(
        text=f"""-e {_CONTEXT} --context -t -T --type --type-not --type-add --type-clear -r --replace -E --encoding -j
            --threads -M --max-columns -d --max-depth --max-filesize --color --colors --sort --sortr --engine
            --context-separator --path-separator""",
        files="-f --file -g --glob --iglob --ignore-file --pre --pre-glob",
        pattern="-e --regexp -f --file",
        quiet="-q --quiet -c --count --count-matches --files",
    ),
    "ag": Usage(text="-m --max-count --depth --ignore-dir", files="-G --file-search-regex", pattern=""),
    "ack": Usage(text="-m --max-count --match -t --type --ignore-dir", pattern="--match"),
    "git grep": Usage(
        text=f"-e {_CONTEXT} --context --max-depth --threads", files="-f", pattern="-e -f", quiet=_GREP.quiet
    ),
    "git log": Usage(
        text=f"{_HISTORY} -n",
        files="-L --output",
        loads="*",
        shows="""-p -u -U -c -W -L --patch --patch-with-stat --patch-with-raw --unified --cc --dd --binary --word-diff
            --color-words --word-diff-regex --diff-merges --remerge-diff --function-context""",
    ),
    **dict.fromkeys(["git diff", "git show", "git reflog", "git shortlog", "git rev-list"], Usage(text=_HISTORY)),
    **dict.fromkeys(["git commit", "git tag", "git merge", "git stash", "git notes"], _MESSAGE),
    "git checkout": Usage(text="-b -B --orphan"),
    "git rm": Usage(quiet="--cached"),
    "sort": Usage(text="-k --key -t --field-separator", files="-o"),
    **dict.fromkeys(["head", "tail"], Usage(text="-n -c --lines --bytes")),
    "psql": Usage(text="-c --command", files="-f --file"),
    "cut": Usage(text="-d --delimiter -f --fields -c -b"),
    "diff": Usage(text="-x -I --ignore-matching-lines --label"),
    "curl": Usage(
        text="--data-raw --form-string -X --request -A --user-agent",
        files="-o -T -K -b -c -D",
        marked="-d --data --data-ascii --data-binary --data-urlencode --json -F --form -H --header",
        loads="--cacert --capath -E --cert --key --pubkey --proxy-cacert --proxy-cert --proxy-key",
    ),
    **dict.fromkeys(["scp", "sftp"], _SSH_COPY),
    "rsync": Usage(text="-e --rsh", files="-f", loads="--password-file"),
    "ssh-keygen": Usage(text="-C -N -P -t -b -E", files="-f", quiet="-l -y"),
    **dict.fromkeys(["openssl x509", "openssl verify", "openssl s_client", "openssl s_server"], _PUBLIC_PART),
    "openssl req": Usage(text="-subj", files=_PUBLIC_PART.files, loads="-key -in -CA -CAkey"),
    "openssl dgst": Usage(files="-out", loads="-sign -verify -prverify"),
    **dict.fromkeys(["docker", "docker-compose", "podman", "podman-compose", "nerdctl"], _CONTAINERS),
    **dict.fromkeys(["kubectl", "oc", "helm"], _CLUSTER),
    "dotenv": Usage(loads="-e -f --file", shows="list get set unset -p"),
    "env-cmd": Usage(loads="-f --file"),
    "dotenvx": Usage(loads="-f", shows="get set encrypt decrypt keypair --debug"),
    **dict.fromkeys(["mkcert", "acme.sh"], Usage(files="--cert-file --key-file --ca-file")),
    "xargs": Usage(files="-a --arg-file"),
}
# They give what they load to the command that they start.
ENVIRONMENT_LOADERS = ("dotenv", "env-cmd", "dotenvx")
