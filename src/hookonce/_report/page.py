"""The page's HTML. Logged text comes in only through `_text`, or as JSON that the script shows as text."""

from __future__ import annotations

import base64
import hashlib
import html
import json
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from string import Template

from hookonce._person.decisions import Record
from hookonce._person.terminal import visible
from hookonce._report.figures import KINDS, Figures

FOLDER = Path(__file__).parent
MOST_ROWS = 10
NOTHING = '<p class="muted">None.</p>'


def page_of(records: Iterable[Record], filters: Mapping[str, str]) -> str:
    figures, script = Figures(records), (FOLDER / "search.js").read_text("utf-8")
    totals = {**KINDS, "overruled": "Allowed or paused"}.items()
    narrowed = "".join(f", {name} {value}" for name, value in filters.items())
    return Template((FOLDER / "page.html").read_text("utf-8")).substitute(
        style=(FOLDER / "page.css").read_text("utf-8"),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        about=_text(f"Written on {datetime.now():%Y-%m-%d at %H:%M}{narrowed}. Plain approvals are not logged."),
        totals="".join(f'<li class="{kind}"><b>{figures.totals[kind]:,}</b>{label}</li>' for kind, label in totals),
        over_time=_columns(figures.over_time()),
        by_rule=_bars(figures.by_rule),
        by_agent=_bars(figures.by_agent),
        overruled=_overruled(figures),
        slow=_slow(figures.milliseconds),
        rows=json.dumps(figures.rows, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _text(value: object) -> str:
    return html.escape(visible(value))


def _stack(label: str, counts: Counter[str], most: int, side: str) -> str:
    told = ", ".join(f"{name.lower()} {counts[kind]:,}" for kind, name in KINDS.items() if counts[kind])
    parts = [f'<i class="{x}" style="{side}:{counts[x] / most:.2%}"></i>' for x in KINDS if counts[x]]
    about = _text(f"{label}: {told or 'none'}")
    return f'<div class="stack" role="img" title="{about}" aria-label="{about}">{"".join(parts)}</div>'


def _columns(periods: Mapping[str, Counter[str]]) -> str:
    if not periods:
        return '<p class="muted">No hook has stopped, changed or said anything yet.</p>'
    most, labels = max(sum(counts.values()) for counts in periods.values()), list(periods)
    columns = "".join(_stack(label, counts, most, "height") for label, counts in periods.items())
    ticks = "".join(f"<span>{x}</span>" for x in dict.fromkeys([labels[0], labels[len(labels) // 2], labels[-1]]))
    return f'<p class="muted top">{most:,}</p><div class="columns">{columns}</div><p class="muted ticks">{ticks}</p>'


def _bars(groups: Mapping[str, Counter[str]]) -> str:
    totals = Counter({name: sum(counts.values()) for name, counts in groups.items()}).most_common()
    rows = [
        f"<span>{_text(name)}</span>{_stack(name, groups[name], totals[0][1], 'width')}<b>{total:,}</b>"
        for name, total in totals[:MOST_ROWS]
    ]
    more = f'<p class="muted">and {len(totals) - MOST_ROWS} more</p>' * (len(totals) > MOST_ROWS)
    return f'<div class="bars">{"".join(rows)}</div>{more}' if rows else NOTHING


def _overruled(figures: Figures) -> str:
    ranked = sorted(figures.overruled.items(), key=lambda each: -sum(each[1].values()))
    rows = []
    for name, counts in ranked:
        answers = figures.by_rule.get(name, Counter())
        rows.append((name, counts["allow"], counts["pause"], answers["block"] + answers["ask"]))
    return _table(["Rule or hook", "Allowed", "Paused", "Refused"], rows)


def _slow(milliseconds: Mapping[str, list[int]]) -> str:
    rows = [(name, int(statistics.median(times)), max(times), len(times)) for name, times in milliseconds.items()]
    return _table(["Hook", "Median ms", "Longest ms", "Runs"], sorted(rows, key=lambda row: (-row[1], -row[2])))


def _table(headings: Sequence[str], rows: Sequence[tuple[str, int, int, int]]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(
        f"<tr><td>{_text(name)}</td>{''.join(f'<td>{number:,}</td>' for number in numbers)}</tr>"
        for name, *numbers in rows[:MOST_ROWS]
    )
    return f'<table class="numbers"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>' if rows else NOTHING
