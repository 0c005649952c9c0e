"""The one way in: `take_turn` takes a message and yields typed events."""

import logging
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress

from db import conversations
from santa.app import App
from santa.budget import Purse
from santa.events import Done, Event, Failure, Heard, Help, Verdict, Words
from santa.failures import Trouble
from santa.rules import MAX_MESSAGE
from santa.safety.danger import maybe_in_danger, plainly_in_danger
from santa.safety.help import help_text
from santa.safety.privacy import scrub
from santa.text import clean
from santa.visit import Visit

# The model stack, which the first paint must not wait for.
lazy from santa.answer import answer

log = logging.getLogger("santa")
FLAG_TIME = 1.0  # Seconds that help waits for the database.


class Turn:
    """A running turn. It finishes whether or not anyone reads it, and each reader gets it all."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.finished = False
        self._started = time.monotonic()
        self._first: dict[type, float] = {}
        self._changed = threading.Condition()

    def __iter__(self) -> Iterator[Event]:
        seen = 0
        while events := self.wait(seen):
            yield from events
            seen += len(events)

    def wait(self, seen: int, timeout: float | None = None) -> list[Event]:
        """The events after the first `seen`; none if the turn is over or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: self.finished or len(self.events) > seen, timeout)
            return self.events[seen:]

    def show(self, event: Event) -> None:
        with self._changed:
            if not self.finished:
                self._first.setdefault(type(event), time.monotonic() - self._started)
                self.events.append(event)
                self.finished = isinstance(event, Done | Help | Failure)
                self._changed.notify_all()

    def timings(self) -> str:
        times = {"verdict": self._first.get(Verdict), "first_word": self._first.get(Words)}
        times["total"] = time.monotonic() - self._started
        return " ".join(f"{name}_ms={at * 1000:.0f}" for name, at in times.items() if at)


def take_turn(app: App, visit: Visit, text: str) -> Turn:
    """Start a turn. It ends in `Done`, `Help` or `Failure`; an empty message yields nothing."""
    turn = Turn()
    if message := clean(text[: 2 * MAX_MESSAGE]):
        too_long = len(message) > MAX_MESSAGE or len(text) > 2 * MAX_MESSAGE
        threading.Thread(target=_run, args=(app, visit, message, too_long, turn)).start()
    elif len(text) > 2 * MAX_MESSAGE:
        turn.show(Failure("too_long"))
    else:
        turn.finished = True
    return turn


def _run(app: App, visit: Visit, message: str, too_long: bool, turn: Turn) -> None:
    purse, cause = app.new_purse(), ""
    end: Done | Help | Failure
    try:
        end = _outcome(app, visit, message, too_long, purse, turn)
    except Trouble as trouble:
        end, cause = Failure(trouble.code), trouble.cause
        if not trouble.was_read and maybe_in_danger(message):
            end = _help(app, visit)
    except Exception as error:  # Its text may quote the visitor, so only its place is logged.
        where = traceback.extract_tb(error.__traceback__)[-1]
        end, cause = Failure("unexpected"), f"{type(error).__name__} in {where.name}:{where.lineno}"
    log.log(
        logging.WARNING if cause else logging.INFO,
        "turn outcome=%s %s calls=%d tokens=%d%s",
        end.code if isinstance(end, Failure) else "help" if isinstance(end, Help) else "ok",
        turn.timings(),
        purse.calls,
        purse.spent,
        f' cause="{cause}"' if cause else "",
    )
    turn.show(end)


def _outcome(
    app: App, visit: Visit, message: str, too_long: bool, purse: Purse, turn: Turn
) -> Done | Help:
    # First of all, so that help needs no model, no database and no budget.
    if plainly_in_danger(message):
        return _help(app, visit)
    if too_long:
        raise Trouble("too_long")
    if visit.place.list.mode == "family" and (host := app.settings.family_refusal()):
        raise Trouble("family_not_allowed", f"SANTA_PROVIDER_ALLOWS_CHILDREN is not set for {host}")
    message = scrub(message)
    turn.show(Heard(message))

    return answer(app, visit, message, purse, turn.show) or Help(
        help_text(visit.language, visit.country)
    )


def _help(app: App, visit: Visit) -> Help:
    flagging = threading.Thread(target=_flag, args=(app, visit))
    flagging.start()
    flagging.join(FLAG_TIME)
    return Help(help_text(visit.language, visit.country))


def _flag(app: App, visit: Visit) -> None:
    with suppress(Trouble):
        conversations.flag(app.db, visit.hold(), time.time())
