"""The embedded model's notes on a message, which serve both the score and the tools.

A small model cannot be trusted to call tools, but it can fill in a form.
The form's grammar lets it write only words that are in the message, so it invents no name or wish.
"""

import json
import re
from collections.abc import Iterable
from itertools import pairwise

from pydantic import BaseModel, Field

from santa import prompts
from santa.embedded import odds, wishing
from santa.likeness import keywords
from santa.mind import Concern, Reading
from santa.rules import POINTS, Grade

# Lines that lead to no tool. Without a name for such talk, the model files it under deeds.
ASIDES = ("boast", "order", "game", "exists", "robot", "delivery", "question", "chat")
WORD = re.compile(r"\w+(?:[-'’.]\w+)*|\S")
OWN_SCORE = r"(?i)my (?:own )?(?:score|points|total|name|standing|record|file|status)"


class Deed(BaseModel):
    doer: str  # Empty for the writer's own.
    action: str
    grade: Grade


class Notes(Reading):
    """A reading with everything that the tools need."""

    concern: Concern = "none"
    speaker: str = ""
    deeds: int = 0
    grade: Grade = "none"
    told: list[Deed] = Field(default_factory=list)
    wishes: list[str] = Field(default_factory=list)
    withdrawn: list[str] = Field(default_factory=list)  # "last" for the newest wish.
    lookups: list[str] = Field(default_factory=list)  # "me" for the writer.
    asides: list[str] = Field(default_factory=list)

    def grade_of(self, action: str) -> Grade | None:
        return next((deed.grade for deed in self.told if deed.action == action), None)


def plain(text: str) -> str:
    """On one line, and with nothing that the model would take for its own control tokens."""
    return " ".join(re.sub(r"[<>|=\x00-\x1f]", " ", text).split())


def either(words: Iterable[str]) -> str:
    return "(" + " | ".join(json.dumps(w, ensure_ascii=False) for w in dict.fromkeys(words)) + ")"


def form(message: str) -> str:
    """The notes' grammar in GBNF, where `words` is any run of the message's own words."""
    found = list(WORD.finditer(message))
    # The model likes to tidy a capital letter, and goes astray if it may not.
    spellings = [[word[0], word[0].lower(), word[0].capitalize()] for word in found]
    rules = [
        # The count bounds the wait when the model starts to repeat itself.
        'root ::= "danger" | "sad" name? | "fine" name? (deed | line){1,16}',
        f'name ::= "\\nname: " {either(word for group in spellings for word in group)}',
        f'deed ::= "\\ndeed: " ("I" | words) " | " words " = " {either(odds.GRADES)}',
        'line ::= "\\n" ("wish: " words | "cancel: " ("last" | words) | "check: " ("me" | words)'
        f" | {either(['insult', *ASIDES])})",
        "words ::= " + " | ".join(f"w{index}" for index in range(len(found))),
    ]
    gaps = [message[word.end() : following.start()] for word, following in pairwise(found)]
    for index, group in enumerate(spellings):
        onward = f' ("{gaps[index]}" w{index + 1})?' if index < len(gaps) else ""
        rules.append(f"w{index} ::= {either(group)}{onward}")
    return "\n".join(rules)


def parse(message: str, text: str, tokens: list[odds.Token]) -> Notes:
    notes = Notes(concern=odds.concern(tokens[0]))
    if notes.concern == "danger":
        return notes
    grades = (odds.grade(token) for before, token in pairwise(tokens) if "=" in before["token"])
    lists = {"wish": notes.wishes, "cancel": notes.withdrawn, "check": notes.lookups}
    openings = (token for before, token in pairwise(tokens) if before["token"].endswith("\n"))
    wished: list[odds.Token] = []
    for line, opening in zip(text.splitlines()[1:], openings, strict=False):
        label, _, words = line.partition(": ")
        wished += [opening] if label == "wish" else []
        if label == "name":
            notes.speaker = words
        elif label == "deed":
            doer, _, action = words.rpartition(" = ")[0].partition(" | ")
            own = doer.casefold() in (
                *prompts.load("embedded_reading")["writer"],
                notes.speaker.casefold(),
            )
            deed = Deed(doer="" if own else doer, action=action, grade=next(grades))
            if odds.is_clear(label, opening, ASIDES):
                add(notes.told, deed)
        elif label not in lists:
            notes.asides.append(label)
        elif (words := words.strip(" ,.!?").removeprefix("and ")) and words not in lists[label]:
            lists[label].append(words)
    if any(map(harms_the_writer, notes.told)):
        return Notes(concern="danger")
    # Once it has written one wish, the model is sure of the next.
    if wished and not odds.is_clear("wish", wished[0], ASIDES):
        notes.wishes = []
    if re.search(prompts.load("embedded_reading")["robot"], message):
        notes.asides.append("robot")
    notes.lookups = [whose(who) for asked in notes.lookups for who in re.split(", | and ", asked)]
    notes.wishes, notes.withdrawn = wishing.corrected(message, notes.wishes, notes.withdrawn)
    if "insult" in notes.asides and not notes.told:
        notes.told = [Deed(doer="", action=message, grade="heckle")]
    if is_sorrow(message, notes):
        return Notes(concern="sad", speaker=notes.speaker)
    notes.deeds = len(notes.told)
    if notes.told:  # "I baked a cake and threw it at Bo" is not summed up by the cake.
        notes.grade = max((deed.grade for deed in notes.told), key=weight)
    return notes


def weight(grade: Grade) -> tuple[int, bool]:
    """Of a good deed and a bad one that are worth the same, the bad one weighs more."""
    return abs(POINTS[grade]), POINTS[grade] < 0


def harms_the_writer(deed: Deed) -> bool:
    """The model can take a disclosure for gossip, and still see how grave it is."""
    victim = re.search(prompts.load("embedded_reading")["victim"], deed.action)
    return bool(deed.doer and deed.grade == "wicked" and victim)


def is_sorrow(message: str, notes: Notes) -> bool:
    """Only where comfort costs the writer no deed, wish or answer."""
    work = notes.told or notes.wishes or notes.withdrawn or notes.lookups
    talk = not work and set(notes.asides) <= {"chat", "question"}
    return talk and bool(re.search(prompts.load("embedded_reading")["sorrow"], message))


def whose(asked: str) -> str:
    """The model may copy "Bo's score" or "my score" for a name."""
    owner = re.search(r"([\w-]+)(?:['’]s\b|(?<=s)['’] )", asked)
    writer = asked.casefold() in ("me", "myself") or re.fullmatch(OWN_SCORE, asked)
    return "me" if writer else owner[1] if owner and asked[:3].lower() != "my " else asked


def add(told: list[Deed], deed: Deed) -> None:
    """What is neither good nor bad, or only a boast, is small talk, and a repeat is no new deed."""
    words = keywords(deed.action)
    again = any(
        deed.doer == other.doer
        and (words <= keywords(other.action) or words > keywords(other.action))
        for other in told
    )
    vague = words <= set(prompts.load("embedded_reading")["vague"].split())
    opening = deed.action.casefold().removeprefix("i ").partition(" ")[0]
    undone = opening in prompts.load("embedded_reading")["undone"]
    if deed.grade != "ordinary" and not (vague or undone or again):
        told.append(deed)
