"""The wrappers that an everyday line does not have, as data. Their names are in `_wrapper_names.py` too."""

from __future__ import annotations

from hookonce.shell._launch import Usage
from hookonce.shell._wrappers import NPM_VALUED, PNPM_VALUED, PREFIXES, UV_VALUED

CONDA = PREFIXES["conda run"]
MISE = Usage("-c --command -j --jobs -E --env", script="-c --command", folder="-C --cd", after_dashes=True)
NIX = Usage(marker="-c --command")
VERSIONED = Usage("", 1)
PLAIN = Usage()
AFTER_DASHES = Usage(after_dashes=True)
TERMINAL = Usage(marker="-e -x --command --")

# fmt: off
RARE_PREFIXES = {
    # Users, namespaces and limits
    "arch": Usage("-arch -d -e", whole_names=True),
    "bwrap": AFTER_DASHES,
    "cgexec": Usage("-g"),
    "choom": Usage("-n --adjust -p --pid"),
    "chpst": Usage("-u -U -b -e -/ -n -l -L -m -d -o -p -f -c"),
    "chroot": Usage("--userspec --groups", 1),
    "chrt": Usage("-T --sched-runtime -P --sched-period -D --sched-deadline", 1, looking="-p --pid"),
    "coreutils": PLAIN,
    "cpulimit": Usage("-l --limit -p --pid -e --exe"),
    "daemonize": Usage("-e -E -o -p -u -l", folder="-c"),
    "dbus-launch": PLAIN,
    "dbus-run-session": Usage("--config-file --dbus-daemon"),
    "eatmydata": PLAIN,
    "envdir": VERSIONED,
    "fakeroot": Usage("-i -s -l --lib --faked -b"),
    "faketime": Usage("-p --date-prog", 1),
    "firejail": PLAIN,
    "flatpak-spawn": Usage(folder="--directory"),
    "gosu": VERSIONED,
    "gsudo": Usage("-u --user -i --integrity --loglevel", folder="--chdir"),
    "ionice": Usage("-c --class -n --classdata", looking="-p --pid -P --pgid -u --uid"),
    "ip netns exec": VERSIONED,
    "nocache": Usage("-n"),
    "nocorrect": PLAIN,
    "nsenter": Usage("-t --target -S --setuid -G --setgid -W --wdns"),
    "numactl": Usage("-i --interleave -m --membind -N --cpunodebind -C --physcpubind -p --preferred"),
    "pkexec": Usage("--user"),
    "prlimit": Usage("-p --pid -o --output"),
    "proot": Usage("-r -b -m -q -R -S -k -i -v", folder="-w --cwd"),
    "proxychains": Usage("-f"),
    "proxychains4": Usage("-f"),
    "run0": Usage("-u --user -g --group --unit --property --description --slice --nice --setenv", folder="-D --chdir"),
    "sandbox-exec": Usage("-f -n -p -D"),
    "setarch": VERSIONED,
    "setpriv": Usage(
        "--ambient-caps --inh-caps --bounding-set --ruid --euid --rgid --egid --reuid --regid --groups --securebits "
        "--pdeathsig --selinux-label --apparmor-profile"
    ),
    "setuidgid": VERSIONED,
    "sg": Usage("", 1, script="-c", joins=True),
    "su-exec": VERSIONED,
    "systemd-inhibit": Usage("--what --who --why --mode"),
    "systemd-run": Usage(
        "-u --unit -p --property -E --setenv -H --host -M --machine --description --slice --uid --gid --nice "
        "--service-type --on-active --on-boot --on-calendar --timer-property", folder="--working-directory",
    ),
    "taskset": Usage("", 1, looking="-p --pid"),
    "tini": Usage("-p -e"),
    "dumb-init": Usage("-r --rewrite"),
    "torsocks": Usage("-u --user -p --pass -a --address -P --port"),
    "toybox": PLAIN,
    "unshare": Usage(
        "-R --root -S --setuid -G --setgid --monotonic --boottime --propagation --setgroups --map-user --map-group "
        "--map-users --map-groups", folder="-w --wd",
    ),
    # Terminals and output
    "abduco": Usage("-e", 1),
    "alacritty": TERMINAL,
    "chronic": PLAIN,
    "dtach": Usage("-e -r -A -c -n -N"),
    "gnome-terminal": TERMINAL,
    "ifne": PLAIN,
    "konsole": TERMINAL,
    "rlwrap": Usage("-b -C -D -e -f -g -H -l -M -O -P -q -s -S -t -w -z"),
    "script": Usage("-I -O -B -T -m -E -o -F", 1, script="-c --command"),
    "unbuffer": PLAIN,
    "wezterm cli spawn": AFTER_DASHES,
    "wezterm start": AFTER_DASHES,
    "xterm": TERMINAL,
    "zellij action new-pane": Usage(folder="--cwd", after_dashes=True),
    "zellij run": Usage("-n --name -d --direction -s --session", folder="--cwd", after_dashes=True),
    # Versions and environments
    "asdf exec": PLAIN,
    "corepack": PLAIN,
    "devbox run": Usage("-c --config -e --env --env-file", joins=True),
    "devenv shell": PLAIN,
    "direnv exec": VERSIONED,
    "flox activate": Usage("-d --dir", script="-c", after_dashes=True),
    "fnm exec": Usage("--using"),
    "goenv exec": PLAIN,
    "guix shell": Usage(marker="--"),
    "hatch run": Usage("-e --env"),
    "jenv exec": PLAIN,
    "mamba run": CONDA,
    "micromamba run": CONDA,
    "mise exec": MISE,
    "mise x": MISE,
    "nix develop": NIX,
    "nix shell": NIX,
    "nix-shell": Usage(script="--run --command", marker="--run"),
    "nodenv exec": PLAIN,
    "nvm exec": Usage(may_name_version=True),
    "opam exec": Usage("--switch"),
    "pixi exec": Usage("-s --spec -c --channel -w --with"),
    "pixi run": Usage("-e --environment -m --manifest-path", joins=True),
    "pkgx": Usage(folder="-C --chdir", may_name_version=True),
    "pyenv exec": PLAIN,
    "rbenv exec": PLAIN,
    "rustup run": VERSIONED,
    "rvm": Usage(marker="do"),
    "rye run": Usage("--pyproject"),
    "scl enable": Usage("", 1, after_dashes=True, joins=True),
    "stack exec": Usage("--package --resolver", folder="--cwd"),
    "tox exec": Usage("-e -c", after_dashes=True),
    "volta run": Usage("--node --npm --pnpm --yarn --env"),
    "xcrun": Usage("--sdk -sdk --toolchain -toolchain", looking="-f --find", whole_names=True),
    # Secrets and settings
    "aws-vault exec": Usage("-d --duration -t --mfa-token --region --backend --prompt", 1, after_dashes=True),
    "bws run": Usage("--project-id --shell -t --access-token", joins=True),
    "chamber exec": AFTER_DASHES,
    "cross-env-shell": Usage(joins=True),
    "doppler run": Usage("-p --project -c --config -t --token", script="--command", after_dashes=True),
    "dotenv": Usage("-e -f --file -v -q --quote", after_dashes=True),
    "dotenv run": PLAIN,
    "dotenvx run": Usage("-f --env-file -e --env --convention -l --log-level", after_dashes=True),
    "env-cmd": Usage("-f --file -e --environments -r --rc-file"),
    "envchain": VERSIONED,
    "foreman run": Usage("-e --env -f --procfile"),
    "gopass env": VERSIONED,
    "honcho run": Usage("-e --env -f --procfile"),
    "infisical run": Usage("-e --env --path --projectId --token", script="-c --command", after_dashes=True),
    "op plugin run": AFTER_DASHES,
    "op run": Usage("--env-file --account"),
    "railway run": Usage("-s --service -e --environment"),
    "saml2aws exec": Usage("-a --idp-account -p --profile --exec-profile", after_dashes=True),
    "sops exec-env": Usage("--user", 1, joins=True),
    "sops exec-file": Usage("--user --input-type --output-type --filename", 1, joins=True),
    "summon": Usage("-p --provider -e --environment -f --yaml -D"),
    "teller run": AFTER_DASHES,
    "vercel env run": Usage("-e --environment", after_dashes=True),
    # Runners of packages
    "bun exec": Usage(joins=True),
    "bun x": PREFIXES["bunx"],
    "composer exec": Usage(folder="-d --working-dir"),
    "lerna exec": Usage("--scope --ignore --concurrency", after_dashes=True, joins=True),
    "npm explore": Usage(NPM_VALUED, 1, after_dashes=True, joins=True),
    "npm x": PREFIXES["npm exec"],
    "nx exec": Usage(after_dashes=True, joins=True),
    "pipx run": Usage("--spec --python --pip-args -i --index-url --with"),
    "pnpx": Usage(PNPM_VALUED, shell_flags="-c --shell-mode"),
    "shx": PLAIN,
    "uv tool run": Usage(UV_VALUED, folder="--directory"),
    "yarn workspace": Usage(marker="exec"),
    "yarn workspaces": Usage(marker="exec"),
    # Watchers and repeaters
    "cargo watch": Usage("-x --exec -w --watch -i --ignore -d --delay", script="-s --shell", marker="--", folder="-C"),
    "chokidar": Usage(script="-c --command", marker="--command"),
    "entr": Usage(shell_flags="-s"),
    "nodemon": Usage(script="-x --exec", marker="-x --exec", joins=True),
    "onchange": Usage(marker="--"),
    "reflex": Usage("-r --regex -R --inverse-regex -g --glob -G --inverse-glob -d --decoration -c --config"),
    "retry": Usage("-t --times -d --delay -m --message -u --until -w --while"),
    "viddy": Usage("-n --interval --shell", joins=True),
    "watch": Usage("-n --interval -q --equexit", joins=True, argv_flags="-x --exec"),
    "watchexec": Usage(
        "-w --watch -W -e --exts -f --filter -i --ignore -d --debounce -s --signal -E --env -o --on-busy-update --shell "
        "--stop-signal --stop-timeout --delay-run --project-origin", folder="--workdir", joins=True, argv_flags="-n",
    ),
    "watchmedo auto-restart": Usage("-d --directory -p --patterns --pattern -i --ignore-patterns --signal"),
    "watchmedo shell-command": Usage(script="-c --command", marker="--command"),
    # Tracers and profilers
    "catchsegv": PLAIN,
    "dtruss": Usage("-p -n -t -b"),
    "flamegraph": Usage("-o --output -F --freq", after_dashes=True),
    "gdb": Usage(marker="--args"),
    "heaptrack": Usage("-o --output"),
    "lldb": Usage(marker="--"),
    "ltrace": Usage("-a -A -D -e -F -l -n -o -p -s -u -w -x"),
    "perf record": Usage("-e --event -F --freq -o --output -p --pid -c --count -C --cpu --call-graph"),
    "perf stat": Usage("-e --event -r --repeat -o --output -p --pid -C --cpu -I -x -M"),
    "perf trace": Usage("-e --event -o --output -p --pid"),
    "py-spy record": Usage(marker="--"),
    "py-spy top": Usage(marker="--"),
    "rr record": Usage("-o --output-trace-dir"),
    "samply record": Usage("-r --rate -o --output -d --duration -P --port"),
    "strace": Usage("-a -b -e -E -I -o --output -O -p -P -s -S -u -U -X"),
    "valgrind": PLAIN,
    # Other names for a tool
    "gtime": PREFIXES["time"],
    "gtimeout": PREFIXES["timeout"],
    "sshpass": Usage("-p -f -d -P"),
}
# Programs with work of their own, and their options whose value is a command line.
COMMAND_OPTIONS = {
    "ag": "--pager",
    "bat": "--pager",
    "fzf": "--preview",
    "gtar": "--to-command -I --use-compress-program -F --info-script --new-volume-script --rsh-command",
    "tar": "--to-command -I --use-compress-program -F --info-script --new-volume-script --rsh-command",
    "man": "-P --pager",
    "rg": "--pre",
    "rsync": "-e --rsh --rsync-path",
    "sort": "--compress-program",
    "split": "--filter",
    "yt-dlp": "--exec",
    "zip": "--unzip-command",
}
# Each operand is a command line. For each, its options that are command lines too, and its others that take a value.
LINE_RUNNERS = {
    "concurrently": (
        "--teardown",
        "-n --names -c --prefix-colors -p --prefix -m --max-processes -s --success --restart-tries --restart-after -t",
    ),
    "hyperfine": (
        "-p --prepare -c --cleanup -s --setup -C --conclude --reference",
        "-w --warmup -r --runs -m --min-runs -M --max-runs -n --command-name -S --shell -u --time-unit --style --input "
        "--output --export-json --export-csv --export-markdown",
    ),
}
# fmt: on
