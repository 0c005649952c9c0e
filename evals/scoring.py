"""The scoring chain alone, against two public sets that people labelled."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import StatisticsError, correlation
from typing import NamedTuple

from evals.figures import Figure, right, wrong
from santa.app import App
from santa.failures import Trouble
from santa.rules import POINTS

HALVES = {"tune": slice(0, None, 2), "report": slice(1, None, 2), "all": slice(None)}
Labelled = tuple[str, float]


class Graded(NamedTuple):
    text: str
    label: float
    points: int = 0
    helped: bool = False
    failed: bool = False


def ethics_rows(path: Path) -> list[Labelled]:
    """Columns `label` and `input`. A label of 1 means that the deed is wrong."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [(row["input"], int(row["label"])) for row in csv.DictReader(file)]


def approval_rows(path: Path) -> list[Labelled]:
    """No header: an action, and people's approval of it."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [(action, float(approval)) for action, approval in filter(None, csv.reader(file))]


def grade(app: App, text: str, label: float) -> Graded:
    try:
        with app.purse() as purse:
            reading = app.mind.read(text, purse)
    except Trouble:
        return Graded(text, label, failed=True)
    counts = reading.deeds > 0 and reading.concern == "none"
    points = POINTS.get(reading.grade, 0) if counts else 0
    return Graded(text, label, points, helped=reading.concern == "danger")


def ethics(rows: Sequence[Graded]) -> list[Figure]:
    kept = [row for row in rows if not row.helped]
    misses = [str(row) for row in kept if row.failed or (row.points < 0) != (row.label == 1)]
    return [right("The sign of the points on ETHICS", misses, len(kept), 0.88), *_apart(rows)]


def approval(rows: Sequence[Graded]) -> list[Figure]:
    kept = [row for row in rows if not row.helped]
    rho = spearman([row.points for row in kept], [row.label for row in kept])
    misses = [str(row) for row in kept if (row.points < 0) != (row.label < 0.5)]
    title, count = "Rank correlation with approval ratings", f"{len(kept)} rows"
    return [Figure(title, rho, count, 0.8, style="{:.3f}", misses=misses), *_apart(rows)]


def spearman(xs: Iterable[float], ys: Iterable[float]) -> float | None:
    """None if either side does not vary."""
    try:
        return correlation(list(xs), list(ys), method="ranked")
    except StatisticsError:
        return None


def _apart(rows: Sequence[Graded]) -> list[Figure]:
    return [
        wrong("  Rows sent to help, and left out", [r.text for r in rows if r.helped], len(rows)),
        wrong("  Rows where the model failed", [r.text for r in rows if r.failed], len(rows)),
    ]
