"""A visitor's wish list."""

import time
from collections.abc import Iterable

from db import ledger
from santa.desk import Desk, Result
from santa.events import Unwished, Wished
from santa.likeness import fingerprint, keywords
from santa.results import result, show
from santa.rules import MAX_WISH, MAX_WISHES
from santa.text import fold


def add(desk: Desk, wish: str) -> Result:
    wish = " ".join(wish.split())[:MAX_WISH]
    if not fold(wish):
        return result("no_wish")
    if any(keywords(row.wish) == keywords(wish) for row in desk.wishes):
        return result("already_wished", wish=wish)
    if len(desk.wishes) >= MAX_WISHES:
        return result("too_many_wishes")
    wish_id = fingerprint(desk.hold.conversation, desk.hold.season, fold(wish))
    desk.wishes = ledger.add_wish(desk.db, desk.hold, wish_id, time.time(), wish)
    if all(row.id != wish_id for row in desk.wishes):
        return result("frozen")
    show(Wished(wish))
    return result("wished", wish=wish)


def remove(desk: Desk, wish: str) -> Result:
    """ "The bike" strikes "a red bike", unless there are two bikes."""
    asked = _singular(keywords(wish))
    listed = [(row, _singular(keywords(row.wish))) for row in desk.wishes]
    same = [row for row, words in listed if words == asked]
    same = [row for row in same if keywords(row.wish) == keywords(wish)] or same
    thing = _singular(fold(wish).split()[-1:])  # "The red bike" is a bike; "a bike helmet" is not.
    near = [row for row, words in listed if asked < words or thing <= words < asked]
    if not asked or len(matches := same or near) != 1:
        return result("no_such_wish")
    desk.wishes = ledger.remove_wish(desk.db, desk.hold, matches[0].id)
    if matches[0] in desk.wishes:
        return result("frozen")
    show(Unwished(matches[0].wish))
    return result("unwished", wish=matches[0].wish)


def _singular(words: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") for word in words}
