"""What the page counts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

from hookonce._person.decisions import Record, name_of, outcome_of, subject_of
from hookonce._person.terminal import moment_of, visible

KINDS = {"block": "Blocked", "ask": "Asked", "failed": "Hook failed", "other": "Other answers"}
LONGEST_CELL = 300
MOST_HOURS = 48


class Figures:
    def __init__(self, records: Iterable[Record]) -> None:
        self.rows: list[list[str]] = []
        self.totals: Counter[str] = Counter()
        self.by_rule: dict[str, Counter[str]] = defaultdict(Counter)
        self.by_agent: dict[str, Counter[str]] = defaultdict(Counter)
        self.overruled: dict[str, Counter[str]] = defaultdict(Counter)
        self.milliseconds: dict[str, list[int]] = defaultdict(list)
        self._by_hour: dict[datetime, Counter[str]] = defaultdict(Counter)
        for record in records:
            self._add(record)

    def over_time(self) -> dict[str, Counter[str]]:
        """By hour or by day, with the empty ones between."""
        if not self._by_hour:
            return {}
        first, last = min(self._by_hour), max(self._by_hour)
        hours = [first + timedelta(hours=n) for n in range((last - first) // timedelta(hours=1) + 1)]
        form = "%b %d, %H:00" if len(hours) <= MOST_HOURS else "%b %d"
        periods: dict[str, Counter[str]] = defaultdict(Counter)
        for hour in hours:
            periods[hour.strftime(form)].update(self._by_hour.get(hour, {}))
        return periods

    def _add(self, record: Record) -> None:
        moment, causes = moment_of(record["time"]), record.get("by", [])
        names = list(dict.fromkeys(map(name_of, causes)))
        said = next((cause.get("error") or cause.get("message") for cause in causes), None) or ""
        cells = [record.get("agent", ""), record.get("project", ""), outcome_of(record), ", ".join(names)]
        cells += [" ".join(text.split()) for text in (subject_of(record), said)]
        self.rows.append([record["id"], f"{moment:%Y-%m-%d %H:%M}", *(visible(_cut(cell)) for cell in cells)])
        if record["kind"] in ("allow", "pause"):
            self.totals["overruled"] += 1
            for name in names or ["(all hooks)"]:
                self.overruled[name][record["kind"]] += 1
        if record["kind"] != "decision":
            return
        kind = "failed" if any("error" in cause for cause in causes) else _kind_of(record["asked"])
        hour = moment.replace(minute=0, second=0, tzinfo=None)
        for counts in (self.totals, self.by_agent[record["agent"]], self._by_hour[hour]):
            counts[kind] += 1
        for cause in (cause for cause in causes if "name" in cause or "error" in cause):
            self.by_rule[name_of(cause)]["failed" if "error" in cause else _kind_of(cause["action"])] += 1
        for name, taken in record.get("hookMs", {}).items():
            self.milliseconds[name].append(taken)


def _kind_of(action: str) -> str:
    return {"block": "block", "halt": "block", "ask": "ask"}.get(action, "other")


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"
