"""Santa's desk: the graph's typed context, with all that one turn may read and reach."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from db.conversations import Hold
from db.database import Database, Row
from santa import names
from santa.budget import Purse
from santa.mind import Brief, Mind, Reading
from santa.rules import Mode

Result = tuple[str, dict[str, Any]]  # A tool's sentence for the model, and its facts.


class InDanger(Exception):
    """Stops the graph, so that the turn can give help instead."""


@dataclass
class Desk:
    """A model picks none of this, so no tool call can reach another list or conversation."""

    db: Database
    hold: Hold
    mind: Mind
    purse: Purse
    mode: Mode
    language: str
    frozen: bool
    gentle: bool
    briefing: str
    name: str | None
    standing: int | None
    told_a_deed: bool
    wishes: list[Row]
    today: list[Row]  # This conversation's deeds.
    linked: set[str]  # The name keys of the children who have a link of their own.

    nickname: str = ""
    someone_else: bool = False  # The writer is not the one whose conversation this is.
    judged: Future[Reading] = field(default_factory=Future)
    recorded: Future[None] = field(default_factory=Future)
    scores: set[int] = field(default_factory=set)  # The figures that Santa may say.
    tellings: dict[str, tuple[str, Result]] = field(
        default_factory=dict
    )  # Deed id: action, result.
    repeats: dict[str, int] = field(default_factory=dict)  # Deed id: standing.

    def reading(self) -> Reading:
        """Waits for the scoring chain. Nothing is shown before this returns."""
        return self.judged.result()

    def cleared(self) -> Reading:
        """Waits until the message is in the transcript. Nothing is written before this returns."""
        self.recorded.result()
        return self.reading()

    def is_visitor(self, name: str) -> bool:
        """Whether this first name is the visitor's; "Emma" is, for the child "Emma B"."""
        own = (self.name.split()[0], self.nickname) if self.name else ()
        return names.key(name) in map(names.key, own)

    @property
    def name_is_taken(self) -> bool:
        """Whether the keeper has since given the visitor's name to a child with a link."""
        return not self.hold.child and names.key(self.name or "") in self.linked

    def meet(self, speaker: str | None) -> None:
        """Take the name that the writer gives, unless that would mix two people up."""
        if not speaker or self.is_visitor(speaker):
            return
        key = names.key(speaker)
        if key in self.linked:
            self.someone_else = True
        elif self.hold.child:
            self.nickname = speaker
        elif self.name and (self.told_a_deed or self.today):  # Or it would dodge the daily caps.
            self.someone_else = True
        elif self.name and self.wishes and not get_close_matches(key, [names.key(self.name)]):
            self.someone_else = True  # A spelling can still be put right.
        else:
            self.name, self.standing = speaker, None

    def brief(self, *, comfort: bool, last_call: bool) -> Brief:
        return Brief(
            mode=self.mode,
            language=self.language,
            name=self.name,
            standing=self.standing,
            told_a_deed=self.told_a_deed,
            wishes=[row.wish for row in self.wishes],
            briefing=self.briefing,
            gentle=self.gentle,
            comfort=comfort,
            last_call=last_call,
        )
