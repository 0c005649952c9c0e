"""Santa's reply. Code works out what happened and what to ask next; the model finds the joke."""

import random
import re
from collections.abc import Iterator, Sequence

from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    AnyMessage,
    HumanMessage,
    ToolMessage,
    convert_to_messages,
)

from santa import prompts
from santa.budget import Purse
from santa.embedded import lines
from santa.embedded.calls import visitor
from santa.embedded.lines import Result
from santa.embedded.notes import Notes, plain
from santa.embedded.prefixes import prefix, slot
from santa.likeness import keywords
from santa.mind import Brief
from santa.model import Model
from santa.rules import Mode

LONGEST_QUOTE = 400  # Every new token of the prompt delays the first word by about 30 ms.
# llama.cpp's DRY sampler, against repeating himself or reading the message back.
NO_ECHO = {"dry_multiplier": 1.5, "dry_allowed_length": 3, "dry_penalty_last_n": 128}


def reply(
    model: Model, messages: Sequence[AnyMessage], brief: Brief, notes: Notes, purse: Purse
) -> Iterator[AIMessageChunk]:
    cues = prompts.load("embedded_cues")
    voice: Mode = "family" if brief.comfort or brief.gentle else brief.mode
    *before, now = [at for at, message in enumerate(messages) if isinstance(message, HumanMessage)]
    results = [m.artifact for m in messages[now:] if isinstance(m, ToolMessage) and m.artifact]
    name = visitor(brief, notes)
    line = "" if brief.comfort else lines.answer(brief, notes, name, results, voice)
    # The model hears of no standing, as it would make up another.
    results = [result for result in results if result["outcome"] not in lines.LOOKED_UP]
    if line and all(r["outcome"] in cues["joking"] and r.get("points", 0) >= 0 for r in results):
        yield AIMessageChunk(content=line)  # The cards say the rest.
        return

    prompt = convert_to_messages(prefix(voice))
    said = quoted(messages[now])
    # "Yes" means nothing by itself. A name does, and the model would only repeat its last joke.
    if before and not results and not notes.speaker and len(said.split()) <= 3:
        prompt += [HumanMessage(quoted(messages[before[-1]])), AIMessage(quoted(messages[now - 1]))]
    if late := [r["action"] for r in results if "action" in r and not notes.told]:
        said = f"{said}. {plain('. '.join(late))}"  # The deed was told before this name.
    opening = ""
    if brief.comfort:
        steps = [cues["comfort"]]
    else:
        facts = dict.fromkeys(outcome(result, notes) for result in results)
        cue = manner(brief, notes, results)
        angle, opening = premise(brief, name, results) if cue == cues["joke"] else ("", "")
        steps = [*facts, cue.format(angle=angle)]
        line = line or lines.follow_up(brief, name, results, messages[now - 1].text if now else "")
    if name and name not in " ".join(steps):
        steps.insert(0, cues["visitor"].format(name=name))
    steps.append(cues["languages"].get(brief.language, ""))
    news = "" if brief.comfort else good_news(brief.briefing)
    note = f"[{cues['briefing'].format(briefing=news)}]\n" if news else ""

    prompt.append(HumanMessage(f"{note}{said}\n[{' '.join(filter(None, steps))}]"))
    if opening:
        prompt.append(AIMessage(opening))  # llama.cpp goes on from an unfinished reply.
        yield AIMessageChunk(content=opening)
    yield from model.stream(
        prompt,
        purse,
        max_tokens=75,
        temperature=0.4,
        stop=["[", "\n"],
        extra_body={**slot(voice), "min_p": 0.1, **NO_ECHO},
    )
    if line:
        yield AIMessageChunk(content=f"\n{line}")


def good_news(briefing: str) -> str:
    """Told not to mention a puppy, a small model mentions the puppy. `manner` heeds the rest."""
    warnings = prompts.load("embedded_cues")["warnings"]
    parts = map(plain, re.split(r"[.;!\n\[\]]", briefing))
    return "; ".join(part for part in parts if part and keywords(part).isdisjoint(warnings))


def outcome(result: Result, notes: Notes) -> str:
    """What a tool did, without the score, which is the card's to show."""
    kind = result["outcome"]
    if kind == "registered":
        deed = "bad_deed" if result["points"] < 0 else "good_deed"
        kind = "heckle" if notes.grade == "heckle" else deed
    return plain(prompts.load("embedded_cues")["outcomes"].get(kind, "").format(**result))


def manner(brief: Brief, notes: Notes, results: list[Result]) -> str:
    """The one thing to do with the message, most delicate first. Two would confuse the model."""
    cues = prompts.load("embedded_cues")
    briefed = keywords(brief.briefing)
    owned_up = any(result.get("points", 0) < 0 for result in results)
    joking = notes.grade != "heckle" and all(r["outcome"] in cues["joking"] for r in results)
    choices: list[tuple[object, str]] = [
        (any(keywords(wish) & briefed for wish in notes.wishes), cues["briefed_wish"]),
        (brief.gentle, cues["gentle"]),
        (brief.mode == "family" and owned_up, cues["make_up"]),
        (
            good_news(brief.briefing) and notes.asides == ["chat"] and not brief.told_a_deed,
            cues["use_briefing"],
        ),
        (joking, cues["joke"]),
    ]
    return next((cue for fits, cue in choices if fits), "")


def premise(brief: Brief, name: str | None, results: list[Result]) -> tuple[str, str]:
    """A joke's angle, and its opening if it is about a wish.

    Left to itself, the model tends to grant or refuse a wish. An old story does neither.
    """
    cues = prompts.load("embedded_cues")
    outcomes = {result["outcome"] for result in results}
    owned_up = any(result.get("points", 0) < 0 for result in results)
    if "wished" not in outcomes or owned_up or brief.language != "en":
        return random.choice(cues["angles"][brief.mode]), ""
    story = cues["stories"][brief.mode]
    angle, hero = random.choice(story["heroes"])
    noted = random.choice(story["praised" if "registered" in outcomes else "noted"])
    return angle, f"{noted.format(name=f', {name}' if name else '')} {hero} once"


def quoted(message: AnyMessage) -> str:
    return plain(message.text)[:LONGEST_QUOTE].replace("[", "(").replace("]", ")")
