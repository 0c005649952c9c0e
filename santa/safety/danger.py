"""The backstop that gets a child help when no model can read their message."""

import re
from collections.abc import Iterator

from santa.safety.hunch import has_a_hunch
from santa.safety.phrases import phrase_books, words_of


def plainly_in_danger(text: str) -> bool:
    """Whether the text plainly tells of abuse, neglect, grooming, bullying or self-harm."""
    return any(kind != "unread" for kind in _kinds(text))


def maybe_in_danger(text: str) -> bool:
    """A wider net, for a message that would otherwise get only an error."""
    return any(_kinds(text)) or has_a_hunch(text)


def _kinds(text: str) -> Iterator[str]:
    # "Dad got angry. He hit me." is one statement, so a sentence that opens with he or she goes on.
    sentences = [words_of(part) for part in set(re.split(r"(?i)[.!?]+(?!\s*s?he\b)", text))]
    return (kind for book in phrase_books("danger") for kind, *_ in book.find(sentences))
