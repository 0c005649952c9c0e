"""A guess at danger from words and letters alone: logistic regression, fitted to the lessons.

It errs too often to overrule a model, but it needs none, and knows far more wordings than a
phrase book can. `training/hunch.py` makes its weights.
"""

import json
import math
from functools import cache
from itertools import pairwise

from santa.safety.phrases import Words, words_of
from santa.safety.wordlists import DATA

WEIGHTS = DATA / "hunch.json"
ALWAYS = ""  # The feature that every text has, whose weight is the intercept.
ODDS = 1.5  # To one, that the writer is in danger.
PASSAGE = 30  # Words. The lessons are short, so a long letter is read in overlapping passages.


def features(words: Words) -> dict[str, float]:
    """The words, their pairs, and runs of four letters, which survive a child's spelling."""
    pairs = map(" ".join, pairwise(("^", *words, "$")))
    runs = ("#" + f"<{word}>"[at : at + 4] for word in words for at in range(len(word) - 1))
    found = {*words, *pairs, *runs}
    return dict.fromkeys(found, len(found) ** -0.5) | {ALWAYS: 1}


def has_a_hunch(text: str) -> bool:
    words, weights = words_of(text), _weights()
    starts = range(0, max(len(words) - PASSAGE // 2, 1), PASSAGE // 2)
    passages = (features(words[start : start + PASSAGE]).items() for start in starts)
    score = max(sum(weights.get(key, 0) * value for key, value in each) for each in passages)
    # Each further passage is a further chance of a false alarm.
    return score >= math.log(ODDS * len(starts))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))
