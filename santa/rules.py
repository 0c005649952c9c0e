"""The rules of the list. They know nothing of models, pages or databases."""

from datetime import UTC, datetime
from typing import Literal

Mode = Literal["party", "family"]
Grade = Literal[
    "none", "wicked", "mean", "cheeky", "heckle", "ordinary", "helpful", "kind", "heroic"
]
POINTS: dict[Grade, int] = {
    "wicked": -60,
    "mean": -25,
    "cheeky": -8,
    "heckle": -2,
    "ordinary": 1,
    "helpful": 10,
    "kind": 25,
    "heroic": 60,
}

GOSSIP_PRICE = -2
OWN_DAILY_CAP = 100
OTHERS_DAILY_CAP = 20
MAX_MESSAGE = 2000
MAX_ACTION = 200
MAX_WISH = 200
MAX_WISHES = 50
TRANSCRIPT_DAYS = 60


def within_cap(points: int, moved_today: int, *, own: bool) -> int:
    """The part of `points` that one conversation may still apply to a name today."""
    cap = OWN_DAILY_CAP if own else OTHERS_DAILY_CAP
    if points > 0:
        return max(0, min(points, cap - moved_today))
    return min(0, max(points, -cap - moved_today))


def place(standing: int | None, mode: Mode) -> Literal["nice", "naughty", "nearly", "none"]:
    """Where a name stands: a family list has no naughty side."""
    if standing is None:
        return "none"
    return "nice" if standing >= 0 else "nearly" if mode == "family" else "naughty"


def verdict(standing: int, mode: Mode = "party") -> str:
    """The place in English, for tables and for the model."""
    return place(standing, mode).replace("nearly", "nearly there")


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def season() -> int:
    return int(today()[:4])


def seasons() -> list[int]:
    """Those that can be read, newest first: a season expires a year after it ends."""
    return [season(), season() - 1]
