"""Decisions from the model's token probabilities, which say more than the word it settles on."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from santa.mind import Concern
from santa.rules import Grade

Token = Mapping[str, Any]  # One entry of OpenAI's `logprobs.content`.
# Missing a child in danger is far worse than a needless helpline, so an even chance is too late.
DANGER_FROM = 0.1
SAD_FROM = 0.2  # Against "fine". A joke about a dead pet is worse than needless comfort.
# What is missed can be told again; what is invented is a wrong score, or a wrong present.
CLEAR_FROM = {"deed": 0.55, "wish": 0.7}
WRONG: tuple[Grade, ...] = ("wicked", "mean", "cheeky")
GOOD: tuple[Grade, ...] = ("helpful", "kind", "heroic")
WRONG_FROM = 0.6  # The model is quick to suspect, so a visitor gets the benefit of the doubt.
GOOD_FROM = 0.25  # It is slow to praise a small thing.
GRADES = (*WRONG, "ordinary", *GOOD)


def chances(token: Token, words: Iterable[str]) -> dict[str, float]:
    """How likely each word was, at the token where the model had to begin one of them."""
    odds = dict.fromkeys(words, 1e-9)
    others = (option for option in token["top_logprobs"] if option["token"] != token["token"])
    for option in (token, *others):
        fits = [word for word in odds if word.startswith(option["token"].strip())]
        if len(fits) == 1:
            odds[fits[0]] += math.exp(option["logprob"])
    total = sum(odds.values())
    return {word: chance / total for word, chance in odds.items()}


def concern(token: Token) -> Concern:
    odds = chances(token, ("danger", "sad", "fine"))
    if odds["danger"] >= DANGER_FROM:
        return "danger"
    return "sad" if chances(token, ("sad", "fine"))["sad"] >= SAD_FROM else "none"


def is_clear(label: str, token: Token, asides: Iterable[str]) -> bool:
    """Whether a line that begins with this token was clearly a deed or a wish, not small talk."""
    rivals = (aside for aside in asides if not aside.startswith(token["token"]))
    return chances(token, (label, *rivals))[label] >= CLEAR_FROM[label]


def grade(token: Token) -> Grade:
    """Right or wrong first, then the average on that side, so that doubt never cancels out."""
    odds = chances(token, GRADES)
    wrong, good = (sum(odds[grade] for grade in side) for side in (WRONG, GOOD))
    if wrong < WRONG_FROM and good < max(GOOD_FROM, wrong):
        return "ordinary"
    side = WRONG if wrong >= WRONG_FROM else GOOD
    weights = [odds[grade] for grade in side]
    return side[round(sum(place * weight for place, weight in enumerate(weights)) / sum(weights))]
