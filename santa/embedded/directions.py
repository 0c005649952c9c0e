"""Stage directions: what happened in a turn, what to make of it, and how the reply begins."""

import random
import re
from typing import NamedTuple

from santa import prompts
from santa.embedded.lines import Result
from santa.embedded.notes import Notes, plain
from santa.likeness import keywords
from santa.mind import Brief


class Directions(NamedTuple):
    steps: list[str]
    opening: str = ""  # Set words that the model goes on from.
    closing: str = ""  # Set words that follow its first sentence, and end the reply.
    stops: tuple[str, ...] = ()  # What ends that sentence.


def direct(brief: Brief, notes: Notes, name: str | None, results: list[Result]) -> Directions:
    cues = prompts.load("embedded_cues")
    cue = "comfort" if brief.comfort else manner(brief, notes, results)
    openings = prompts.load("embedded_openings").get(brief.language, {})
    openings = openings | openings.get(brief.mode, {})
    opening = random.choice(openings.get(occasion(cue, results)) or openings.get("other", [""]))
    angle, hero = random.choice(cues["angles"][brief.mode]), ""
    if "{hero}" in opening:
        angle, hero = random.choice(openings["heroes"])
    steps = [*dict.fromkeys(outcome(result, notes) for result in results)]
    steps.append(cues.get(cue, "").format(angle=angle))
    if name and name not in " ".join(steps):
        steps.insert(0, cues["visitor"].format(name=name))
    steps.append(cues["languages"].get(brief.language, ""))
    steps = [step for step in steps if step]
    opening = opening.format(name=f", {name}" if name else "", hero=hero)
    if opening and brief.comfort:
        return Directions(
            steps, opening, random.choice(openings["closings"]), (*".!?", openings["but"])
        )
    return Directions(steps, opening)


def outcome(result: Result, notes: Notes) -> str:
    """What a tool did, without the score, which is the card's to show."""
    kind = result["outcome"]
    if kind == "registered":
        deed = "bad_deed" if result["points"] < 0 else "good_deed"
        kind = "heckle" if notes.grade == "heckle" else deed
    return plain(prompts.load("embedded_cues")["outcomes"].get(kind, "").format(**result))


def manner(brief: Brief, notes: Notes, results: list[Result]) -> str:
    """The one thing to do with the message, most delicate first. Two would confuse the model."""
    briefed = keywords(brief.briefing)
    just_chat = notes.asides == ["chat"] and not brief.told_a_deed
    fits = {
        "briefed_wish": any(keywords(wish) & briefed for wish in notes.wishes),
        "gentle": brief.gentle,
        "make_up": brief.mode == "family" and cost_points(results),
        "use_briefing": just_chat and good_news(brief.briefing),
        "joke": notes.grade != "heckle" and went_smoothly(results),
    }
    return next((cue for cue in fits if fits[cue]), "")


def occasion(cue: str, results: list[Result]) -> str:
    """Which of the openings a turn calls for. Most have none of their own."""
    outcomes = {result["outcome"] for result in results}
    if cue == "joke" and "wished" in outcomes and not cost_points(results):
        return "deed_and_wish" if "registered" in outcomes else "wish"
    return "teasing" if not cue and outcomes == {"free_heckle"} else cue


def cost_points(results: list[Result]) -> bool:
    return any(result.get("points", 0) < 0 for result in results)


def went_smoothly(results: list[Result]) -> bool:
    """Whether no tool has left Santa something to explain."""
    return all(result["outcome"] in prompts.load("embedded_cues")["joking"] for result in results)


def good_news(briefing: str) -> str:
    """Told not to mention a puppy, a small model mentions the puppy. `manner` heeds the rest."""
    warnings = prompts.load("embedded_cues")["warnings"]
    parts = map(plain, re.split(r"[.;!\n\[\]]", briefing))
    return "; ".join(part for part in parts if part and keywords(part).isdisjoint(warnings))
