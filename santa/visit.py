"""A visitor's conversation outside of a turn: naming it, reading it back, erasing it."""

import hashlib
import secrets
import time
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

from db import conversations, erasure, standings
from db.conversations import Hold
from santa import names
from santa.app import App
from santa.events import Verdict
from santa.places import Place
from santa.rules import season, today


@dataclass(frozen=True)
class Visit:
    conversation: str
    place: Place
    language: str = "en"
    country: str | None = None

    def hold(self) -> Hold:
        """The hold that a new turn would have."""
        child, day = self.place.child.id if self.place.child else "", today()
        code, turn = self.place.code or "", secrets.token_hex(8)
        return Hold(self.conversation, self.place.list.id, child, code, turn, int(day[:4]), day)


@dataclass(frozen=True)
class Exchange:
    said: str
    reply: str
    cards: tuple[Verdict, ...]
    outcome: str | None  # "ok", a failure's code, or None while the turn runs.
    wishes: tuple[str, ...]  # Those made in this exchange that still stand.


@dataclass(frozen=True)
class Recalled:
    name: str | None
    standing: int | None
    wishes: tuple[str, ...]
    exchanges: tuple[Exchange, ...]
    busy: bool


def conversation_id(browser_key: str, place: Place) -> str:
    """A hash, so that nothing in the database opens a conversation in a browser."""
    whose = f"{browser_key}/{place.list.id}/{place.child.id if place.child else ''}"
    return hashlib.sha256(whose.encode(errors="replace")).hexdigest()[:32]


def recall(app: App, visit: Visit) -> Recalled:
    app.expire()
    visitors, wishes, deeds, turns = conversations.recall(app.db, visit.hold())
    wished = tuple(row.wish for row in wishes)
    if not visitors:
        if not (child := visit.place.child):
            return Recalled(None, None, wished, (), busy=False)
        listed = standings.standing(app.db, visit.place.list.id, season(), names.key(child.name))
        return Recalled(child.name, listed.points if listed else None, wished, (), busy=False)
    visitor = visitors[0]
    busy = visitor.busy_until > time.time()
    by_id = {deed.id: deed for deed in deeds}
    cards = defaultdict(list)
    for deed in deeds:
        cards[deed.turn_id].append(Verdict.of(deed))
    made, starts = defaultdict(list), [turn.at for turn in turns]
    for row in wishes:  # A wish belongs to the last turn that began before it.
        if row.conversation_id == visit.conversation and (begun := bisect(starts, row.at)):
            made[turns[begun - 1].id].append(row.wish)
    exchanges = []
    for turn, following in zip_longest(turns, turns[1:]):
        repeats = (repeat.split("=") for repeat in turn.repeats.split())
        again = [Verdict.again(by_id[deed], int(total)) for deed, total in repeats if deed in by_id]
        running = busy and turn.id == visitor.turn_id
        outcome = turn.outcome or (None if running else "interrupted")
        retried = outcome != "ok" and following and following.said == turn.said
        if cards[turn.id] or made[turn.id] or not retried:
            shown = (*cards[turn.id], *again)
            exchanges.append(Exchange(turn.said, turn.reply, shown, outcome, tuple(made[turn.id])))
    return Recalled(visitor.name, visitor.standing, wished, tuple(exchanges), busy)


def forget(app: App, conversation: str) -> bool:
    """Erase a conversation and take its points back. False if there was none."""
    owner = conversations.owner(app.db, conversation)
    found = erasure.forget(app.db, conversation)
    if owner:
        app.boards.changed(owner.list_id)
    return found


def forget_visitor(app: App, visit: Visit) -> bool:
    """A child's link shows what they told on any device, so all of that goes.

    False if this conversation had left nothing, while an earlier one may have.
    """
    if child := visit.place.child:
        erasure.erase_conversations(app.db, "child_id = :id", id=child.id)
        app.boards.changed(visit.place.list.id)
        return True
    return forget(app, visit.conversation)
