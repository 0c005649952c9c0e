"""What a turn yields. The page, the terminal, the evaluations and the benchmark all read these."""

from dataclasses import dataclass
from typing import Literal

from db.database import Row
from santa.failures import Code


@dataclass(frozen=True)
class Heard:
    """The message as it is sent and stored, without private details."""

    text: str


@dataclass(frozen=True)
class Words:
    """The next piece of Santa's reply, already checked."""

    text: str


@dataclass(frozen=True)
class Verdict:
    """A card. `gossip` marks the price that a teller pays.

    `hidden` marks someone else's name that the keeper has hidden: its standing is not to be shown.
    """

    name: str
    points: int
    standing: int
    note: Literal["capped", "repeated", "gossip"] | None = None
    hidden: bool = False

    @classmethod
    def of(cls, deed: Row) -> Verdict:
        if deed.kind == "gossip":
            return cls(deed.name, deed.points, deed.standing, "gossip")
        hidden = bool(deed.hidden)
        return cls(deed.name, deed.points, deed.standing, "capped" if deed.capped else None, hidden)

    @classmethod
    def again(cls, deed: Row, standing: int) -> Verdict:
        return cls(deed.name, 0, standing, "repeated", bool(deed.hidden))


@dataclass(frozen=True)
class Wished:
    wish: str


@dataclass(frozen=True)
class Unwished:
    wish: str


@dataclass(frozen=True)
class Checked:
    name: str
    standing: int | None


@dataclass(frozen=True)
class Help:
    """Ends the turn of a visitor who may be in danger. Their words are stored nowhere."""

    text: str


@dataclass(frozen=True)
class Failure:
    """Ends a turn that failed. Sending the same message again is always safe."""

    code: Code


@dataclass(frozen=True)
class Done:
    """Ends a turn that was answered, with the visitor as they now stand."""

    name: str | None
    standing: int | None
    wishes: tuple[str, ...]


Event = Heard | Words | Verdict | Wished | Unwished | Checked | Help | Failure | Done
