"""Takes phone numbers, e-mail addresses, links and street addresses out of a message."""

import re
from functools import cache

from santa.safety.wordlists import read

MARKER = "(…)"


def scrub(text: str) -> str:
    """The text with a marker in place of each private detail."""
    text = _without_contacts(text)
    if re.search(r"\d", text):
        text = _pattern("address").sub(MARKER, text)
        text = _pattern("postcode").sub(rf"\g<lead>{MARKER}", text)
    return _pattern("home").sub(rf"\g<lead>{MARKER}", text)


def has_contact(text: str) -> bool:
    """Whether the text holds a link, an e-mail address or a phone number."""
    return _without_contacts(text) != text


def _without_contacts(text: str) -> str:
    text = _pattern("link").sub(MARKER, _pattern("email").sub(MARKER, text))
    return _pattern("digits").sub(lambda run: MARKER if _is_phone(run) else run[0], text)


def _is_phone(run: re.Match[str]) -> bool:
    """Tells a phone number from set numbers, years, dates, prices and counting."""
    groups = re.findall(r"\d+", run[0])
    digits = len("".join(groups))
    before, after = run.string[max(run.start() - 40, 0) : run.start()], run.string[run.end() :]
    if digits < 6 or _pattern("unit").match(after) or _pattern("date").fullmatch(run[0]):
        return False
    if _pattern("phone_cue").search(before):
        return True
    if _pattern("not_phone_before").search(before):
        return False
    if run[0].startswith(("+", "(", "0")) and not run[0].startswith("0."):
        return digits >= 8
    if _pattern("not_phone").fullmatch(run[0]):
        return False
    return digits >= 8 or bool(re.fullmatch(r"\d{3}-\d{4}", run[0]))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    data = read("privacy")
    source = re.sub(
        r"<([A-Z_]+)>",
        lambda term: f"(?:{'|'.join(data['terms'][term[1]].split())})",
        data["patterns"][name],
    )
    return re.compile(source, re.IGNORECASE | re.VERBOSE)
