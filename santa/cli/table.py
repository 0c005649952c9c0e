"""`santa list`: the naughty list table, streamed."""

import json
from collections.abc import Iterator

from db import standings
from santa import rules
from santa.app import App
from santa.places import TheList
from santa.text import csv_lines

COLUMNS = ("name", "points", "deeds", "verdict")


def lines(app: App, the_list: TheList, season: int | None, shape: str) -> Iterator[str]:
    rows = (
        (row.name, row.points, row.deeds, rules.verdict(row.points, the_list.mode))
        for row in standings.everyone(app.db, the_list.id, season or rules.season())
    )
    if shape == "csv":
        yield from csv_lines(COLUMNS, rows)
    elif shape == "json":
        encode = json.JSONEncoder(ensure_ascii=False).encode
        yield "["
        for index, row in enumerate(rows):
            yield (",\n " if index else "") + encode(dict(zip(COLUMNS, row, strict=True)))
        yield "]\n"
    else:
        # The name comes last, where wide and right-to-left letters cannot upset the columns.
        layout = "{1:>7} {2:>6}  {3:<12}  {0}\n"
        yield layout.format(*COLUMNS)
        yield from (layout.format(*row) for row in rows)
