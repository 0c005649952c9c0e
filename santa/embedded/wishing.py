"""The model's wishes and cancellations, put right where it is known to slip."""

import re

from santa import prompts

PRODUCT_NUMBERS = r"(?:[,:]?(?: and)? \d{4,7})+(?= ?(?:$|[,.!?]|please))"  # Not "1000 stickers".


def corrected(message: str, wishes: list[str], withdrawn: list[str]) -> tuple[list[str], list[str]]:
    """What is wished for, and what is withdrawn."""
    struck = [wish for wish in wishes if is_struck(wish, message)]
    asked = [wish for wish in withdrawn if is_asked_for(wish, message)]
    wishes = [wish for wish in dict.fromkeys(wishes + asked) if wish not in struck]
    withdrawn = [wish for wish in dict.fromkeys(withdrawn + struck) if wish not in wishes]
    presents = [wish for wish in wishes if is_present(wish, withdrawn)]
    return [with_numbers(wish, message, presents) for wish in presents], withdrawn


def is_struck(wish: str, message: str) -> bool:
    """A polite "please remove the drum" can read as a request for one."""
    words = prompts.load("embedded_reading")
    if re.search(words["keeping"], message) or not wish.casefold().startswith(("the ", "that ")):
        return False
    phrases = (phrase.format(re.escape(wish)) for phrase in words["striking"])
    return any(re.search(rf"(?i)\b{phrase}\b", message) for phrase in phrases)


def is_asked_for(wish: str, message: str) -> bool:
    """The model sometimes files "can I have a kite" under `cancel`."""
    phrase = prompts.load("embedded_reading")["asking"].format(re.escape(wish))
    return bool(re.search(phrase, message))


def is_present(wish: str, withdrawn: list[str]) -> bool:
    """Points are not one, and nor is "no kite" beside a cancellation."""
    lists, words = prompts.load("embedded_reading"), wish.casefold().split()
    refusal = withdrawn and words[0] in lists["refusing"]
    return not refusal and words[-1] not in lists["score"]


def with_numbers(wish: str, message: str, wishes: list[str]) -> str:
    """The model ends a wish at a comma, and would lose the product numbers that follow it."""
    found = re.search(f"(?i){re.escape(wish)}({PRODUCT_NUMBERS})", message)
    if not found or any(number in " ".join(wishes) for number in re.findall(r"\d+", found[1])):
        return wish
    return wish + found[1]
