"""Set answers, for turns where a small model too often lies, spoils, promises or guesses."""

import random
from typing import Any

from santa import prompts
from santa.embedded.notes import Notes
from santa.language import say
from santa.mind import Brief
from santa.rules import Mode, verdict

Result = dict[str, Any]  # A tool's artifact.
QUESTIONS: tuple[str, ...] = ("robot", "exists", "delivery")  # The first that was asked.
PLEAS: tuple[str, ...] = ("order", "boast")


def to_a_question(brief: Brief, notes: Notes, name: str | None) -> str:
    keys = [aside for aside in QUESTIONS if aside in notes.asides][:1]
    if not name and "me" in notes.lookups:
        keys.append("cannot_look")
    if not name and keys:
        keys.append("ask_name")
    return _lines(brief, keys)


def about_the_list(
    brief: Brief, notes: Notes, name: str | None, results: list[Result], voice: Mode
) -> str:
    """For a turn that is only a look-up or a plea for points, where a joke would invent a score."""
    if notes.told or any(result["outcome"] not in ("listed", "unlisted") for result in results):
        return ""
    plea = next((aside for aside in PLEAS if aside in notes.asides), None)
    if not results and not plea:
        return ""
    places = [say(brief.language, _place(brief, result), name=result["name"]) for result in results]
    if answer := to_a_question(brief, notes, name):
        return " ".join([*places, answer])
    keys = [f"{plea or 'looked_up'}_{voice}"]
    if plea == "boast" or not (name and brief.told_a_deed):
        keys.append("ask_deed" if name else "ask_name")
    return " ".join([*places, _lines(brief, keys)])


def follow_up(brief: Brief, name: str | None, results: list[Result], last_reply: str) -> str:
    """One missing thing at a time. Told to ask for a deed, the model makes it the wish's price."""
    if any(result["outcome"] in prompts.load("embedded_cues")["final"] for result in results):
        return ""
    if not name:
        return _lines(brief, ["ask_name"])
    if brief.told_a_deed and brief.wishes:
        return ""
    questions = _choices(brief, "ask_wish" if brief.told_a_deed else "ask_deed")
    return "" if last_reply.endswith(questions) else random.choice(questions)


def _place(brief: Brief, result: Result) -> str:
    if "standing" not in result:
        return "santa.place_none"
    side = verdict(result["standing"])
    return f"santa.place_{'nearly' if (brief.mode, side) == ('family', 'naughty') else side}"


def _lines(brief: Brief, keys: list[str]) -> str:
    return " ".join(random.choice(_choices(brief, key)) for key in keys)


def _choices(brief: Brief, key: str) -> tuple[str, ...]:
    return tuple(say(brief.language, f"santa.{key}").split("|"))
