"""The files that are sent, fetched, packed or unpacked."""

from __future__ import annotations

from hookonce.paths._effects._basics import copies
from hookonce.paths._effects._model import (
    CLOUD_COPIES,
    DELETE,
    READ,
    WRITE,
    Effect,
    each_with,
    is_absolute,
    last_name,
    under,
)
from hookonce.shell import Gap, Options, Word
from hookonce.shell._launch import values_given

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce.paths._effects._place import Place
    from hookonce.shell import Program

CURL_DATA = "-d --data --data-ascii --data-binary --json -H --header"
CURL_FIELDS = "-F --form --data-urlencode"
CURL_READS = "-T --upload-file -K --config"
CURL_WRITES = "-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr"
CURL_VALUED = f"""{CURL_DATA} {CURL_FIELDS} {CURL_READS} {CURL_WRITES} -o --output --output-dir --data-raw --form-string
    -X --request -A --user-agent -u --user -e --referer -b --cookie -w --write-out -x --proxy -m --max-time -E --cert
    --key --cacert -r --range -C --retry --connect-timeout"""
WGET_READS = "--post-file --body-file -i --input-file"
WGET_WRITES = "-O --output-document -o --output-file -a --append-output"
WGET_VALUED = f"{WGET_READS} {WGET_WRITES} -P --directory-prefix --header --post-data -U -t -T -e -w"
SCP_VALUED = "-c -D -F -i -J -l -o -P -S -X"
RSYNC_VALUED = """-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --password-file
    --rsync-path --port --chmod --chown --bwlimit --timeout --link-dest --backup-dir --log-file -T --temp-dir -B -M"""
CLOUD_VALUED = """--profile --region --endpoint-url --exclude --include --acl --content-type --cache-control --sse
    --output --storage-class --metadata --project --config --transfers -h -x -a -o -z"""
TAR_VALUED = """-f --file -C --directory -T --files-from -X --exclude-from --exclude -I --use-compress-program -b -H
    --format --transform --strip-components --owner --group --mtime"""


def transfer_effects(program: Program, place: Place) -> list[Effect]:
    readers = {"curl": _curl, "wget": _wget, "scp": _remote_copy, "rsync": _remote_copy, "zip": _zip, "unzip": _unzip}
    readers.update(dict.fromkeys(["aws", "gsutil", "gcloud", "rclone"], _cloud_copy), gh=_gist)
    return list(readers.get(program.plain_name, _tar)(program, place))


def _curl(program: Program, place: Place) -> Iterator[Effect]:
    def given(names: str) -> list[Word]:
        words = values_given(program.argv[1:], names, CURL_VALUED)
        return [value for word in words for value in place.allowance.values_of(word)]

    options = program.options(CURL_VALUED)
    yield from each_with([word.removeprefix("@") for word in given(CURL_DATA) if word.startswith("@")], READ)
    for word in given("-F --form"):
        value = word.removeprefix(word.partition("=")[0] + "=")
        path = value.removeprefix(value[:1]) if value[:1] in ("@", "<") else None
        yield from each_with([Word(path.partition(";")[0].strip('"')) if path and path.is_known else path], READ)
    for word in given("--data-urlencode"):
        name, mark, _ = word.partition("@")
        yield from each_with([word.removeprefix(name + mark)] if mark and "=" not in name else [], READ)
    yield from each_with([word for word in given(CURL_READS) if word != "."], READ)
    yield from each_with([x.removeprefix("file://") for x in options.operands if x.startswith("file://")], READ)
    saved = given("-o --output")
    saved += [_name_in(address) for address in options.operands] if options.has("-O --remote-name-all") else []
    folder = options.value("--output-dir")
    yield from each_with([*(under(folder, word) for word in saved if word and word != "-"), *given(CURL_WRITES)], WRITE)


def _wget(program: Program, place: Place) -> Iterator[Effect]:
    options = program.options(WGET_VALUED)
    yield from each_with(values_given(program.argv[1:], WGET_READS, WGET_VALUED), READ)
    yield from each_with(values_given(program.argv[1:], WGET_WRITES, WGET_VALUED), WRITE)
    if options.value("-O --output-document") is None and not options.has("--spider"):
        names = [_name_in(address) or Word("index.html") for address in options.operands]
        yield from each_with([under(options.value("-P --directory-prefix"), name) for name in names], WRITE)


def _name_in(address: Word) -> Word:
    if not address.is_known:
        return last_name(address)
    return Word(address.partition("?")[0].rpartition("://")[2].partition("/")[2].rpartition("/")[2])


def _remote_copy(program: Program, place: Place) -> Iterator[Effect]:
    is_rsync = program.plain_name == "rsync"
    options = program.options(RSYNC_VALUED if is_rsync else SCP_VALUED)
    if len(options.operands) < 2 or (is_rsync and options.has("-n --dry-run --list-only")):
        return
    *sources, target = options.operands
    own = [word for word in sources if not _is_remote(word)]
    yield from each_with(own, READ, is_tree=True)
    yield from each_with(own if options.has("--remove-source-files") else [], DELETE, is_tree=True)
    if _is_remote(target):
        return
    is_tree = options.has("-r -a --recursive --archive")
    is_filtered = is_rsync and options.has("--exclude --exclude-from --include -f --filter --files-from")
    for source in sources:
        is_content = is_rsync and source.endswith(("/", "/."))
        if source not in own:
            source = Word(Gap(source.partition(":")[0]), "/", source.removeprefix(source.partition(":")[0] + ":"))
        is_into = len(sources) > 1 or (is_rsync and place.is_folder(source)) or None
        for effect in copies([source], target, place, None, is_tree, False if is_content else is_into):
            effect.is_partial = is_filtered or not source.is_known
            yield effect
            if any(name.startswith("--del") for name in options.given):
                yield Effect(effect.word, DELETE, True, is_partial=True)


def _cloud_copy(program: Program, place: Place) -> Iterator[Effect]:
    operands = program.options(CLOUD_VALUED).operands
    start = next((index for index, word in enumerate(operands) if word in CLOUD_COPIES), len(operands))
    if len(operands) < start + 3 or program.options().has("--dryrun --dry-run"):
        return
    verb, *sources, target = operands[start:]
    own = [word for word in sources if ":" not in word or is_absolute(word)]
    yield from each_with(own, READ, is_tree=True)
    yield from each_with(own if verb in ("mv", "move") else [], DELETE, is_tree=True)
    if ":" not in target or is_absolute(target):
        is_one_file = verb in ("cp", "mv") and not program.options().has("-r -R --recursive")
        names = [Word(last_name(word).rpartition(":")[2]) if word.is_known else word for word in sources]
        yield from (
            copies(names, target, place, None, False) if is_one_file else [Effect(target, WRITE, True, is_partial=True)]
        )


def _gist(program: Program, place: Place) -> Iterator[Effect]:
    yield from each_with(program.options("-d --desc -f --filename").operands[2:], READ)


def _is_remote(word: Word) -> bool:
    host, colon, _ = word.partition(":")
    return bool(colon) and len(host) > 1 and "/" not in host and "\\" not in host


def _tar(program: Program, place: Place) -> Iterator[Effect]:
    arguments = program.argv[1:]
    if arguments and not arguments[0].startswith("-"):
        # In `tar czf a.tgz`, the values follow in the order of their letters.
        rest = iter(arguments[1:])
        letters = [[Word("-", x), *([next(rest, Word())] if x in "fCTXIb" else [])] for x in arguments[0]]
        arguments = [*(word for words in letters for word in words), *rest]
    options = Options(arguments, TAR_VALUED)
    archive, folder = options.value("-f --file"), options.value("-C --directory")
    members = [under(folder, word) for word in options.operands]
    if options.has("-c --create -r --append -u --update"):
        yield from each_with(members, READ, is_tree=True)
        yield from each_with(members if options.has("--remove-files") else [], DELETE, is_tree=True)
        yield from each_with([archive], WRITE)
        return
    yield from each_with([archive], WRITE if options.has("--delete") else READ)
    if options.has("-x --extract --get") and not options.has("-O --to-stdout"):
        yield from each_with(members, WRITE, is_tree=True) or [Effect(folder or Word("."), WRITE)]


def _zip(program: Program, place: Place) -> Iterator[Effect]:
    arguments = program.argv[1:]
    end = next((index for index, word in enumerate(arguments) if word in ("-x", "--exclude", "-i", "--include")), None)
    options = Options(arguments[:end], "-P --password -b -n -t")
    members = [] if options.has("-d --delete") else options.operands[1:]
    yield from each_with(members, READ, is_tree=True)
    yield from each_with(members if options.has("-m --move") else [], DELETE, is_tree=True)
    for archive in options.operands[:1]:
        is_bare = archive.is_known and "." not in last_name(archive) and archive != "-"
        yield Effect(Word(archive, ".zip" * is_bare), WRITE)


def _unzip(program: Program, place: Place) -> Iterator[Effect]:
    options = program.options("-d -P -x")
    yield from each_with(options.operands[:1], READ)
    if options.operands and not options.has("-l -t -p -c -v -z -Z"):
        folder = options.value("-d")
        members = [under(folder, word) for word in options.operands[1:]]
        yield from each_with(members or [folder or Word(".")], WRITE)
