"""The wrappers that an everyday line does not have, as data. Their names are in `_wrapper_names.py` too."""

from __future__ import annotations

from hookonce.shell._launch import Usage
from hookonce.shell._wrappers import NPM_VALUED, PREFIXES

CONDA = PREFIXES["conda run"]
MISE = Usage("-j --jobs -E --env", script="-c --command", folder="-C --cd", marker="--")
NIX = Usage(marker="-c --command")
AFTER_ONE = Usage("", 1)
PLAIN = Usage()
AFTER_DASHES = Usage(marker="--")
TERMINAL = Usage(marker="-e -x --command --")

# fmt: off
RARE_PREFIXES = {
    # Users, namespaces and limits
    "arch": PLAIN,
    "bwrap": AFTER_DASHES,
    "busybox": PLAIN,
    "caffeinate": Usage("-t -w"),
    "cgexec": Usage("-g"),
    "chroot": Usage("--userspec --groups", 1),
    "chrt": Usage("-T --sched-runtime -P --sched-period -D --sched-deadline", 1, looking="-p --pid"),
    "coreutils": PLAIN,
    "cpulimit": Usage("-l --limit -p --pid -e --exe"),
    "daemonize": Usage("-e -E -o -p -u -l", folder="-c"),
    "dbus-launch": PLAIN,
    "dbus-run-session": Usage("--config-file --dbus-daemon"),
    "doas": Usage("-u -C -a"),
    "eatmydata": PLAIN,
    "envdir": AFTER_ONE,
    "fakeroot": Usage("-i -s -l --lib --faked -b"),
    "faketime": Usage("-p --date-prog", 1),
    "firejail": PLAIN,
    "flatpak-spawn": Usage(folder="--directory"),
    "flock": Usage("-w --wait --timeout -E --conflict-exit-code", 1, script="-c --command"),
    "gosu": AFTER_ONE,
    "gsudo": Usage("-u --user -i --integrity --loglevel", folder="--chdir"),
    "ionice": Usage("-c --class -n --classdata", looking="-p --pid -P --pgid -u --uid"),
    "ip netns exec": AFTER_ONE,
    "nocache": Usage("-n"),
    "nocorrect": PLAIN,
    "noglob": PLAIN,
    "nsenter": Usage("-t --target -S --setuid -G --setgid -W --wdns"),
    "numactl": Usage("-i --interleave -m --membind -N --cpunodebind -C --physcpubind -p --preferred"),
    "pkexec": Usage("--user"),
    "prlimit": Usage("-p --pid -o --output"),
    "proot": Usage("-r -b -m -q -R -S -k -i -v", folder="-w --cwd"),
    "proxychains": Usage("-f"),
    "proxychains4": Usage("-f"),
    "run0": Usage("-u --user -g --group --unit --property --description --slice --nice --setenv", folder="-D --chdir"),
    "sandbox-exec": Usage("-f -n -p -D"),
    "setarch": AFTER_ONE,
    "setpriv": Usage(
        "--ambient-caps --inh-caps --bounding-set --ruid --euid --rgid --egid --reuid --regid --groups --securebits "
        "--pdeathsig --selinux-label --apparmor-profile"
    ),
    "setuidgid": AFTER_ONE,
    "sg": Usage("", 1, script="-c", joins=True),
    "ssh-agent": Usage("-a -E -P -t"),
    "su-exec": AFTER_ONE,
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
    "alacritty": TERMINAL,
    "chronic": PLAIN,
    "gnome-terminal": TERMINAL,
    "konsole": TERMINAL,
    "rlwrap": Usage("-b -C -D -e -f -g -H -l -M -O -P -q -s -S -t -w -z"),
    "script": Usage("-I -O -B -T -m -E -o -F", 1, script="-c --command"),
    "unbuffer": PLAIN,
    "wezterm cli spawn": AFTER_DASHES,
    "wezterm start": AFTER_DASHES,
    "winpty": PLAIN,
    "xterm": TERMINAL,
    "xvfb-run": Usage("-n --server-num -s --server-args -f --auth-file -e --error-file -p -w --wait"),
    "zellij action new-pane": Usage(folder="--cwd", marker="--"),
    "zellij run": Usage("-n --name -d --direction -s --session", folder="--cwd", takes_dashes=True),
    # Versions and environments
    "asdf exec": PLAIN,
    "corepack": PLAIN,
    "devbox run": Usage("-c --config -e --env --env-file", joins=True),
    "devenv shell": PLAIN,
    "direnv exec": AFTER_ONE,
    "flox activate": Usage("-d --dir", script="-c", marker="--"),
    "fnm exec": Usage("--using"),
    "goenv exec": PLAIN,
    "guix shell": Usage(marker="--"),
    "hatch run": Usage("-e --env -p --project", joins=True),
    "jenv exec": PLAIN,
    "mamba run": CONDA,
    "micromamba run": CONDA,
    "mise exec": MISE,
    "mise x": MISE,
    "nix develop": NIX,
    "nix shell": NIX,
    "nix-shell": Usage(script="--run --command", marker="--"),
    "nodenv exec": PLAIN,
    "nvm exec": PLAIN,
    "opam exec": Usage("--switch"),
    "pixi exec": Usage("-s --spec -c --channel -w --with"),
    "pixi run": Usage("-e --environment -m --manifest-path", joins=True),
    "pkgx": Usage(folder="-C --chdir"),
    "pyenv exec": PLAIN,
    "rbenv exec": PLAIN,
    "rustup run": AFTER_ONE,
    "rvm": Usage(marker="do"),
    "rye run": Usage("--pyproject"),
    "scl enable": Usage("", 1, joins=True),
    "stack exec": Usage("--package --resolver", folder="--cwd"),
    "tox exec": AFTER_DASHES,
    "volta run": Usage("--node --npm --pnpm --yarn --env"),
    "xcrun": Usage("--sdk --toolchain", looking="-f --find"),
    # Secrets and settings
    "aws-vault exec": Usage("-d --duration -t --mfa-token --region --backend --prompt", 1, takes_dashes=True),
    "bws run": Usage("--project-id --shell -t --access-token", joins=True),
    "chamber exec": AFTER_DASHES,
    "cross-env-shell": Usage(joins=True),
    "doppler run": Usage("-p --project -c --config -t --token", script="--command", takes_dashes=True),
    "dotenv": Usage("-e -f --file -v -q --quote", takes_dashes=True),
    "dotenv run": Usage("-f --file -q --quote -e --export"),
    "dotenvx run": Usage("-f --env-file -e --env --convention -l --log-level", takes_dashes=True),
    "env-cmd": Usage("-f --file -e --environments -r --rc-file"),
    "envchain": AFTER_ONE,
    "foreman run": Usage("-e --env -f --procfile"),
    "gopass env": AFTER_ONE,
    "honcho run": Usage("-e --env -f --procfile"),
    "infisical run": Usage("-e --env --path --projectId --token", script="-c --command", takes_dashes=True),
    "op plugin run": AFTER_DASHES,
    "op run": Usage("--env-file --account", takes_dashes=True),
    "railway run": Usage("-s --service -e --environment"),
    "saml2aws exec": Usage("-a --idp-account -p --profile --exec-profile", takes_dashes=True),
    "sops exec-env": Usage("--user", 1, joins=True),
    "sops exec-file": Usage("--user --input-type --output-type --filename", 1, joins=True),
    "vercel env run": Usage("-e --environment", takes_dashes=True),
    # Runners of packages
    "bun exec": Usage(joins=True),
    "bun x": PREFIXES["bunx"],
    "composer exec": Usage(folder="-d --working-dir"),
    "lerna exec": Usage("--scope --ignore --concurrency", takes_dashes=True, joins=True),
    "npm explore": Usage(NPM_VALUED, 1, takes_dashes=True, joins=True),
    "npm x": PREFIXES["npm exec"],
    "nx exec": Usage(takes_dashes=True, joins=True),
    "pipx run": Usage("--spec --python --pip-args -i --index-url --with"),
    "pnpx": PREFIXES["pnpm dlx"],
    "shx": PLAIN,
    "uv tool run": PREFIXES["uvx"],
    "yarn workspace": Usage(marker="exec", joins=True),
    "yarn workspaces": Usage(marker="exec", joins=True),
    # Watchers and repeaters
    "cargo watch": Usage("-x --exec -w --watch -i --ignore -d --delay", script="-s --shell", marker="--", folder="-C"),
    "chokidar": Usage(script="-c --command", marker="--"),
    "entr": Usage(joins=True),
    "onchange": Usage(marker="--"),
    "reflex": Usage("-r --regex -R --inverse-regex -g --glob -G --inverse-glob -d --decoration -c --config"),
    "retry": Usage("-t --times -d --delay -m --message -u --until -w --while"),
    "viddy": Usage("-n --interval --shell", joins=True),
    "watchexec": Usage(
        "-w --watch -W -e --exts -f --filter -i --ignore -d --debounce -s --signal -E --env -o --on-busy-update "
        "--shell --stop-signal --stop-timeout --delay-run --project-origin", folder="--workdir", joins=True,
    ),
    "watchmedo auto-restart": Usage("-d --directory -p --patterns --pattern -i --ignore-patterns --signal"),
    "watchmedo shell-command": Usage(script="-c --command", marker="--"),
    # Tracers and profilers
    "flamegraph": Usage("-o --output -F --freq", takes_dashes=True),
    "gdb": Usage(marker="--args"),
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
    "genv": PREFIXES["env"],
    "gnice": PREFIXES["nice"],
    "gnohup": PLAIN,
    "gstdbuf": PREFIXES["stdbuf"],
    "gtimeout": PREFIXES["timeout"],
    "sshpass": Usage("-p -f -d -P"),
}
# Programs with work of their own, and their options whose value is a command line.
COMMAND_OPTIONS = {
    "fzf": "--preview",
    "gtar": "--to-command -I --use-compress-program -F --info-script --new-volume-script --rsh-command",
    "tar": "--to-command -I --use-compress-program -F --info-script --new-volume-script --rsh-command",
    "man": "-P --pager",
    "nodemon": "-x --exec",
    "rg": "--pre",
    "rsync": "-e --rsh --rsync-path",
    "sort": "--compress-program",
    "split": "--filter",
}
# Each operand is a command line. For each, its options that are command lines too, and its others that take a value.
LINE_RUNNERS = {
    "concurrently": (
        "--teardown",
        "-n --names -c --prefix-colors -p --prefix -m --max-processes -s --success --restart-tries --restart-after -t",
    ),
    "hyperfine": (
        "-p --prepare -c --cleanup -s --setup -C --conclude --reference",
        "-w --warmup -r --runs -m --min-runs -M --max-runs -n --command-name -S --shell -u --time-unit --style "
        "--input --output --export-json --export-csv --export-markdown",
    ),
}
# fmt: on
