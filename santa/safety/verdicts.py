"""Whether a sentence puts someone on the wrong list, or on one that no card has shown."""

import re
from collections.abc import Mapping
from functools import cache

from santa.rules import Mode, place
from santa.safety.phrases import PhraseBook, words_of


def misplaces(sentence: str, own: int | None, standings: Mapping[str, int], mode: Mode) -> bool:
    """`own` is the visitor's standing, and `standings` are those that have been shown, by name."""
    found = list(_book().find([words_of(re.sub(r"['’]s(?= on )", " is", sentence))]))
    doubts = [span.start for kind, _, span in found if kind == "unsure"]
    named = {word: points for name, points in standings.items() for word in words_of(name)[-1:]}
    for kind, words, span in found:
        if any(doubt <= span.start for doubt in doubts):
            continue
        who, claim, side = kind.split("_")
        standing = own if who == "you" else named.get(words[span.start - 1])
        if (place(standing, mode) == side) != (claim == "on"):
            return True
    return False


@cache
def _book() -> PhraseBook:
    return PhraseBook("verdicts")
