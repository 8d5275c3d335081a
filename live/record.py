"""Run the real agents, and write the payloads that show something that the conformance corpus lacks."""

from __future__ import annotations

import argparse
import json
import tempfile
from pathlib import Path

from conformance import transcripts
from conformance.corpus import FOLDER, payload, payload_names
from hookonce._generated.transcripts import FORMATS
from live.agents import all_agents
from live.capture import capture, key_paths, kind_of, shapes
from live.conversation import held, recording_of
from live.runner import Runner


def record(runner: Runner, out: Path, is_everything: bool) -> None:
    own = [payload(name) for name in payload_names() if name.startswith(f"{runner.caller}/")]
    known = shapes({"stdin": each.data, "env": each.env} for each in own)
    for name, fresh in capture(runner).items():
        seen = known.setdefault(kind_of(fresh), set())
        news = set(key_paths(fresh["stdin"])) - seen
        seen |= news
        if news or is_everything:
            path = out / runner.caller / f"{name}.json"
            if path.exists():  # a case may rely on its values
                path = path.with_name(f"{name}-{runner.installed.version}.json")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(fresh, indent=1) + "\n")
            print(f"{path.parent.name}/{path.stem}: {', '.join(sorted(news)[:6]) or 'nothing new'}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py record", description=__doc__)
    parser.add_argument("--agent", action="append", choices=list(all_agents()), help="run only this agent")
    parser.add_argument("--all", action="store_true", help="write every payload, new in shape or not")
    parser.add_argument("--out", type=Path, default=FOLDER / "payloads", help="another folder than the corpus")
    parser.add_argument("--transcripts", action="store_true", help="write the recorded transcripts anew instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.agent or all_agents():
            runner = Runner(all_agents()[name], Path(scratch))
            if not arguments.transcripts:
                record(runner, arguments.out, arguments.all)
            elif FORMATS.get(runner.caller, {}).get("dialect") == name:
                transcripts.save(runner.caller, recording_of(runner, held(runner)))
    if not arguments.transcripts:
        print("Give each new payload a case in conformance/events/, from what the agent did.")


if __name__ == "__main__":
    main()
