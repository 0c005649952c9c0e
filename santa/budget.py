"""The daily token budget. Tokens are taken from it before a call, so no crowd can overrun it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from db import usage
from db.database import Database, Statement
from santa.failures import Trouble
from santa.rules import today

COUNTER = "tokens"
ALLOWANCE = 6000  # Covers a usual turn, so that its calls need not ask the database.


class Purse:
    """One job's share of today's budget. With no database there is no limit."""

    def __init__(self, db: Database | None = None, limit: int = 0) -> None:
        self.db, self.limit, self.day = db, limit, today()
        self.granted = self.spent = self.calls = 0
        self.closed = False
        self._lock = threading.Lock()

    def allowance(self) -> list[Statement]:
        """To run with other statements; pass the rows to `grant`."""
        amount = min(ALLOWANCE, self.limit)
        return [usage.taking(self.day, COUNTER, amount, self.limit)] if self.db else []

    def grant(self, rows: list[list[object]]) -> None:
        self.granted += min(ALLOWANCE, self.limit) if any(rows) else 0

    def reserve(self, tokens: int) -> None:
        """Set aside the most that a call can cost, or raise."""
        with self._lock:
            if self.closed:
                raise Trouble("interrupted")
            short = self.spent + tokens - self.granted
            if self.db and short > 0:
                if not usage.take(self.db, self.day, COUNTER, short, self.limit):
                    raise Trouble("budget", "today's SANTA_DAILY_TOKENS are spent")
                self.granted += short
            self.spent += tokens
            self.calls += 1

    def correct(self, reserved: int, used: int) -> None:
        with self._lock:
            self.spent += used - reserved

    def close(self) -> list[Statement]:
        """Allow no more calls. Running the statements hands back what was not spent."""
        with self._lock:
            self.closed = True
            change, self.granted = self.granted - self.spent, self.spent
        return [usage.returning(self.day, COUNTER, change)] if self.db and change else []

    @contextmanager
    def settled(self) -> Iterator[Purse]:
        try:
            yield self
        finally:
            if self.db and (change := self.close()):
                self.db.run(*change)
