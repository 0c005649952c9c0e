"""Set answers, for turns where a small model too often lies, spoils, promises or guesses."""

import random
from typing import Any

from santa import prompts
from santa.embedded.notes import Notes
from santa.language import say
from santa.mind import Brief
from santa.rules import Mode, place

Result = dict[str, Any]  # A tool's artifact.
QUESTIONS: tuple[str, ...] = ("robot", "exists", "delivery")  # The first that was asked.
LOOKED_UP = ("listed", "unlisted")


def answer(brief: Brief, notes: Notes, name: str | None, results: list[Result], voice: Mode) -> str:
    """To a look-up, a plea for points or a delicate question. Empty if the message holds none."""
    found = [result for result in results if result["outcome"] in LOOKED_UP]
    sides = {result["name"]: place(result.get("standing"), brief.mode) for result in found}
    places = [say(brief.language, f"santa.place_{side}", name=who) for who, side in sides.items()]
    keys = [aside for aside in QUESTIONS if aside in notes.asides][:1]
    ask = "" if name else "ask_name"
    if not name and "me" in notes.lookups:
        keys.append("cannot_look")
    if not keys and (quip := _plea(notes) or (found and "looked_up")):
        keys.append(f"{quip}_{voice}")
        if name and (quip == "boast" or not brief.told_a_deed):
            ask = "ask_deed"
    if keys and ask and not _final(results):
        keys.append(ask)
    return " ".join([*places, *(random.choice(_choices(brief, key)) for key in keys)])


def follow_up(brief: Brief, name: str | None, results: list[Result], last_reply: str) -> str:
    """One missing thing at a time. Told to ask for a deed, the model makes it the wish's price."""
    if _final(results) or (name and brief.told_a_deed and brief.wishes):
        return ""
    missing = "name" if not name else "wish" if brief.told_a_deed else "deed"
    questions = _choices(brief, f"ask_{missing}")
    return "" if name and last_reply.endswith(questions) else random.choice(questions)


def _plea(notes: Notes) -> str:
    """A boast with a deed behind it is no plea."""
    if "order" in notes.asides:
        return "order"
    return "boast" if "boast" in notes.asides and not notes.told else ""


def _final(results: list[Result]) -> bool:
    return any(result["outcome"] in prompts.load("embedded_cues")["final"] for result in results)


def _choices(brief: Brief, key: str) -> tuple[str, ...]:
    return tuple(say(brief.language, f"santa.{key}").split("|"))
