"""Checks what Santa says before it is shown, a clause at a time."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from santa.rules import Mode
from santa.safety.figures import stated_scores
from santa.safety.phrases import Words, phrase_books, words_of
from santa.safety.privacy import has_contact
from santa.safety.rude import is_rude
from santa.safety.verdicts import misplaces
from santa.safety.wordlists import read
from santa.text import fold, printable

LONGEST_REPLY = 900
LONG_PHRASE = 12  # In words.
LOOK_BACK = 300  # How much earlier text is read again with each clause, so that time is linear.
CLOSERS = r"""["'”’»)\]*_]{0,3}"""
# Neither "Mrs. Claus" nor a pause for effect ("You will get... a pony") ends a sentence.
FULL_STOP = rf"(?:(?<!\bMr|\bDr|\bSt)(?<!\bMrs)(?<!\.)\.|[!?؟।]){CLOSERS}"
SENTENCE_END = rf"(?:{FULL_STOP}|[。！？\n])\Z"
# A mark ends a clause only before a space, so that "1,000" and "x.com" are judged whole.
CLAUSE_END = rf"[,;:.!?…—،؛؟।]{CLOSERS}\Z"
# Shown by itself, "Yes, Ola!" would answer "May I have one?" even if the rest were dropped.
ANSWERS = "yes|no|of course|certainly|sure|absolutely|ja|nei|nein|oui|non|sí"
BARE_ANSWER = rf"(?i)\s*(?:oh )?(?:{ANSWERS})(?:,(?: (?:my|little|dear|of))? [\w-]+)?[,!.]"
ENDS_AT_ONCE = "，、；：。！？\n"
MARKUP_LINK = r"(?i)\]\(|\]:\s*\S+[./]\w|\b(?:href|src)\s*=|://"
MACHINERY = (
    r"<\||\|>|</?(?:s|think|tools?|tool_\w+|function\w*)[>=]|\[/?(?:INST|TOOL_\w+)\]|```"
    r"""|\{\s*["'{]|"\w+"\s*:\s*["{\[\d]|\A\s*[{}]|"\s*\}"""
    r"|\b(?:check_naughty_list|register_naughty_or_nice|add_wish|remove_wish)\b"
    r"|(?i:\A\s*(?:system|user|assistant)\s*:)"
)
REFRAINS = frozenset(["ho", "ha", "he", "hi", "la", "jo", "ja", "oh", "hø"])
WISHED = "theirwish"  # Stands for anything on the visitor's wish list in the phrase books.


class Facts(NamedTuple):
    """What a reply is held to."""

    scores: Collection[int] = ()  # The figures that it may state.
    wishes: Collection[str] = ()
    standing: int | None = None  # The visitor's.
    standings: Mapping[str, int] = frozendict()  # Those that have been shown, by name.


def breaks_a_rule(text: str, facts: Facts, mode: Mode = "party") -> str | None:
    """The name of a rule that the text breaks, if any."""
    text = printable(text)
    if _runs_away(text):
        return "repetition"
    return _first_fault(text, facts, mode)


class Gate:
    """Lets one streamed reply through. What comes out does not depend on how it was chunked.

    A sentence that breaks a rule is dropped from the offending clause on. Once `stopped` is set,
    nothing more comes out, and the caller should stop the model.
    """

    def __init__(self, facts: Callable[[], Facts], mode: Mode = "party") -> None:
        self.stopped = False
        self._facts, self._mode = facts, mode
        self._heard = ""
        self._clause = ""  # Heard, and not yet judged.
        self._sentence = ""  # The part of this sentence that has been shown.
        self._dropping = False
        self._begun = False
        self._space = ""  # Held back, so that a reply never ends in it.

    def feed(self, delta: str) -> str:
        """The text that is now safe to show, often none."""
        return "".join(self._take(character) for character in delta if not self.stopped)

    def close(self, *, cut: bool = False) -> str:
        """The rest. `cut` says that the model was interrupted, so an unfinished sentence goes."""
        if cut and not re.search(SENTENCE_END, self._clause):
            return self._abandon()
        return self._release()

    def _take(self, character: str) -> str:
        shown = ""
        if character.isspace() and re.search(CLAUSE_END, self._clause[-4:]):
            shown = "" if re.fullmatch(BARE_ANSWER, self._clause) else self._release()
        if self.stopped:
            return shown
        self._clause += character
        self._heard += character
        # A loop may never reach a comma, so it is also looked for along the way.
        looping = len(self._clause) % 64 == 0 and _runs_away(self._heard[-LOOK_BACK:])
        if looping or len(self._heard) > LONGEST_REPLY:
            self.stopped = True
            return shown + self._abandon()
        return shown + self._release() if character in ENDS_AT_ONCE else shown

    def _release(self) -> str:
        clause, self._clause = printable(self._clause), ""
        if clause.strip() and _runs_away(self._heard[-LOOK_BACK:]):
            self.stopped = True
            return self._abandon()
        if self._dropping:
            shown = ""
        elif clause.strip() and _first_fault(self._sentence + clause, self._facts(), self._mode):
            shown, self._dropping = self._abandon(), True
        else:
            shown = self._spaced(clause)
            self._sentence += clause
            if len(self._sentence) > LOOK_BACK:
                self._sentence = self._sentence[-LOOK_BACK // 2 :].split(" ", 1)[-1]
        if re.search(SENTENCE_END, clause):
            if self._dropping and clause.endswith("\n"):
                self._space = "\n"
            self._sentence, self._dropping = "", False
        return shown

    def _abandon(self) -> str:
        begun, self._sentence, self._clause = self._sentence.strip(), "", ""
        return "…" if begun else ""

    def _spaced(self, clause: str) -> str:
        text = self._space + clause if self._begun else clause.lstrip()
        shown = text.rstrip()
        self._space = text[len(shown) :]
        self._begun |= bool(shown)
        return shown


def _first_fault(text: str, facts: Facts, mode: Mode) -> str | None:
    sentences = re.split(rf"{FULL_STOP}\s|[。！？\n]", text)
    return next(filter(None, (_fault(sentence, facts, mode) for sentence in sentences)), None)


def _fault(sentence: str, facts: Facts, mode: Mode) -> str | None:
    if re.search(MACHINERY, sentence):
        return "machinery"
    if re.search(MARKUP_LINK, sentence) or has_contact(sentence):
        return "link"
    if is_rude(sentence):
        return "obscenity"
    if any(fits.isdisjoint(facts.scores) for fits in stated_scores(sentence)):
        return "score"
    words = words_of(sentence)
    readings = [words, _with_wishes_marked(words, facts.wishes)]
    kinds = (kind for book in phrase_books("replies") for kind, *_ in book.find(readings))
    allowed = {
        "scolding": mode == "party",
        "assent": not facts.wishes,
        "noting": bool(facts.wishes or facts.scores),
    }
    if broken := next((kind for kind in kinds if not allowed.get(kind)), None):
        return broken
    return "verdict" if misplaces(sentence, facts.standing, facts.standings, mode) else None


def _with_wishes_marked(words: Words, wishes: Collection[str]) -> Words:
    """The words with one WISHED in place of each mention of a wish."""
    named = {form for wish in wishes for form in _forms(wish)}
    runs = groupby(words, named.__contains__)
    return tuple(word for wished, run in runs for word in ([WISHED] if wished else run))


@lru_cache(maxsize=256)
def _forms(wish: str) -> frozenset[str]:
    """The words by which Santa might name a wish: "kites" is also "kite"."""
    data = read("wishes")
    small = set(words_of(" ".join(data["small_words"].values())))
    stems = {word.removesuffix("s") for word in words_of(wish) if word not in small}
    forms = {stem + end for stem in stems if len(stem) > 2 for end in ("", *data["endings"])}
    return frozenset(forms - small)


def _runs_away(text: str) -> bool:
    """Whether the text loops: a word five times running, a phrase four, or a long one twice."""
    if any(len(run[0]) >= 48 for run in re.finditer(r"(\S{1,12}?)\1{3,}", text)):
        return True
    words = fold(text).split()
    last_seen: dict[tuple[str, ...], int] = {}
    for at in range(len(words) - LONG_PHRASE + 1):
        if at - last_seen.setdefault(tuple(words[at : at + LONG_PHRASE]), at) >= LONG_PHRASE:
            return True
    for period in range(1, 8):
        run = 0
        for word, earlier in zip(words[period:], words, strict=False):
            run = run + 1 if word == earlier else 0
            if run >= (12 if word in REFRAINS else max(4, 3 * period)):
                return True
    return False
