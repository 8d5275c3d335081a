"""The first Windows process under Wine. Without a console PowerShell runs nothing, and Node needs Windows's pipes."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

EXCHANGE = Path("C:/exchange")

if sys.platform == "win32":
    job = json.loads((EXCHANGE / "console.json").read_bytes())
    for name in ("HOME", "LANG", "USER", "PWD"):  # Linux's
        os.environ.pop(name, None)
    os.environ.update(job["env"])
    process = subprocess.Popen(
        job["command"],
        cwd=job["cwd"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        creationflags=subprocess.CREATE_NO_WINDOW,
    )

    def relay() -> None:
        assert process.stdout is not None
        while piece := os.read(process.stdout.fileno(), 65536):
            os.write(1, piece)

    relaying = threading.Thread(target=relay, daemon=True)
    relaying.start()
    code = process.wait()
    relaying.join(1)  # a process that was left running may keep the pipe open
    (EXCHANGE / "exit-code").write_text(str(code))
    os._exit(0)
