"""The names of the wrappers in `_wrapper_table.py` and `_rare_wrappers.py`, so that no other line loads those."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell._model import Word

# fmt: off
RARE_WRAPPERS = {
    "alacritty", "arch", "at", "batch", "busybox", "bwrap", "byobu", "caffeinate", "cgexec", "chokidar", "chronic",
    "chroot", "chrt", "concurrently", "corepack", "coreutils", "cpulimit", "cross-env-shell", "daemonize",
    "dbus-launch", "dbus-run-session", "doas", "dotenv", "dumb-init", "eatmydata", "entr", "env-cmd", "envchain",
    "envdir", "fakeroot", "faketime", "fd", "fdfind", "firejail", "flamegraph", "flatpak-spawn", "flock", "gdb", "genv",
    "gnice", "gnohup", "gnome-terminal", "gosu", "gstdbuf", "gsudo", "gtime", "gtimeout", "hyperfine", "ionice",
    "konsole", "lldb", "ltrace", "nix-shell", "nocache", "nocorrect", "noglob", "nsenter", "numactl", "onchange",
    "parallel", "pkexec", "pkgx", "pnpx", "prlimit", "proot", "proxychains", "proxychains4", "reflex", "retry",
    "rlwrap", "rtk", "run0", "runuser", "rvm", "sandbox-exec", "screen", "script", "setarch", "setpriv", "setuidgid",
    "sg", "shx", "ssh-agent", "sshpass", "strace", "su", "su-exec", "systemd-inhibit", "systemd-run", "taskset", "tini",
    "tmux", "torsocks", "toybox", "unbuffer", "unshare", "valgrind", "viddy", "watchexec", "winpty", "xcrun", "xterm",
    "xvfb-run",
}
# These start a command only with one of these subcommands or options.
WRAPPING_WORDS = {
    "asdf": "exec", "aws-vault": "exec", "bun": "exec x", "bundle": "exec", "bws": "run", "cargo": "watch",
    "chamber": "exec", "composer": "exec", "conda": "run", "devbox": "run", "devenv": "shell", "direnv": "exec",
    "doppler": "run", "dotenvx": "run", "flox": "activate", "fnm": "exec", "foreman": "run", "fzf": "--preview",
    "goenv": "exec", "gopass": "env", "guix": "shell", "hatch": "run", "honcho": "run", "infisical": "run",
    "ip": "netns", "jenv": "exec", "lerna": "exec", "mamba": "run", "man": "-P --pager", "micromamba": "run",
    "mise": "exec x", "nix": "develop shell", "nodemon": "-x --exec", "nodenv": "exec", "npm": "exec explore x",
    "nvm": "exec", "nx": "exec", "op": "plugin run", "opam": "exec", "pdm": "run", "perf": "record stat trace",
    "pipenv": "run", "pipx": "run", "pixi": "exec run", "pnpm": "dlx exec", "poetry": "run", "py-spy": "record top",
    "pyenv": "exec", "railway": "run", "rbenv": "exec", "rg": "--pre", "rr": "record", "rsync": "-e --rsh --rsync-path",
    "rustup": "run", "rye": "run", "saml2aws": "exec", "samply": "record", "scl": "enable",
    "sops": "exec-env exec-file", "sort": "--compress-program", "split": "--filter", "stack": "exec", "tox": "exec",
    "uv": "run tool", "vercel": "env", "volta": "run", "watchmedo": "auto-restart shell-command",
    "wezterm": "cli start", "yarn": "dlx exec workspace workspaces", "zellij": "action run",
    **dict.fromkeys(
        ("tar", "gtar"),
        "--to-command -I --use-compress-program -F --info-script --new-volume-script --rsh-command --checkpoint-action",
    ),
}
# fmt: on


def may_be_rare_wrapper(name: str, arguments: list[Word]) -> bool:
    if name not in WRAPPING_WORDS:
        return name in RARE_WRAPPERS
    signs = WRAPPING_WORDS[name].split()
    return any(word.partition("=")[0] in signs or (word[:1] == "-" and word[:2] in signs) for word in arguments)
