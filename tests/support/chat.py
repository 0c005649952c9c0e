"""Talking to Santa through the real turn, and looking at what was stored."""

import secrets

from santa.events import Failure, Verdict, Words
from santa.turn import take_turn
from santa.visit import Visit, recall


class Said(list):
    """The events of one turn."""

    def of(self, kind):
        return [event for event in self if isinstance(event, kind)]

    @property
    def reply(self):
        return "".join(words.text for words in self.of(Words))

    @property
    def cards(self):
        return [(card.name, card.points, card.standing, card.note) for card in self.of(Verdict)]

    @property
    def error(self):
        return next((failure.code for failure in self.of(Failure)), None)


class Chat:
    def __init__(self, app, code=None, conversation=None, **visit):
        self.app = app
        self.visit = Visit(conversation or secrets.token_hex(16), app.find(code), **visit)

    def start(self, text):
        return take_turn(self.app, self.visit, text)

    def say(self, text):
        return Said(self.start(text))

    def recall(self):
        return recall(self.app, self.visit)


def scores(app):
    """Every name's points, after checking that the table equals the ledger."""
    table, ledger = app.db.run(
        ("SELECT list_id, season, name_key, points, deeds, name FROM naughty_list", {}),
        ("SELECT list_id, season, name_key, sum(points), count(*) FROM deeds GROUP BY 1, 2, 3", {}),
    )
    assert sorted(row[:5] for row in table) == sorted(map(tuple, ledger))
    return {row.name: row.points for row in table}


def everything(app):
    """Every row of every table, checkpoints included, as text."""
    # Through the app, which retries: after a restart, a pooler may still lend a dead connection.
    listing = (
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        if app.db.postgres
        else "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    )
    tables = [table for (table,) in app.db.rows(f"{listing} ORDER BY 1")]
    assert {"checkpoints", "deeds"} <= set(tables)
    return repr({table: app.db.rows(f"SELECT * FROM {table}") for table in tables})
