"""Whether a sentence puts someone on the wrong list, or on one that no card has shown."""

from collections.abc import Collection
from functools import cache

from santa.rules import verdict
from santa.safety.phrases import PhraseBook, Words


def misplaces(words: Words, standing: int | None, others: Collection[int]) -> bool:
    """`standing` is the visitor's, and `others` are those of the people looked up or told on."""
    own = set() if standing is None else {verdict(standing)}
    anyones = own | set(map(verdict, others))
    for kind, *_ in _book().find([words]):
        claim, _, side = kind.rpartition("_")
        true = {"you_are": side in own, "you_are_not": side not in own, "someone": side in anyones}
        if not true[claim]:
            return True
    return False


@cache
def _book() -> PhraseBook:
    return PhraseBook("verdicts")
