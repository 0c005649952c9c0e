"""One call to Santa's model: words are checked before they are shown, and tool calls made valid."""

import json
import re
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import Any, cast

from langchain_core.messages import AIMessage, AnyMessage, ToolCall, ToolCallChunk

from santa.desk import Desk
from santa.events import Words
from santa.language import say
from santa.safety.privacy import scrub
from santa.safety.replies import Facts, Gate
from santa.text import clean

MAX_CALLS = 16
MAX_ARGUMENT = 400


def speak(
    desk: Desk, messages: Sequence[AnyMessage], show: Callable[[Words], None], *, last_call: bool
) -> AIMessage:
    """Santa's next message, holding only what was shown."""
    comfort = desk.judged.done() and desk.reading().concern == "sad"
    brief = desk.brief(comfort=comfort, last_call=last_call)
    gate = Gate(lambda: _facts(desk, messages), desk.mode)
    shown: list[str] = []
    pieces: list[ToolCallChunk] = []
    cut = False

    def release(text: str) -> None:
        if text := text if shown else text.lstrip():
            shown.append(text)
            show(Words(text))

    stream = desk.mind.speak(messages, brief, desk.reading, desk.purse)
    with closing(cast(Any, stream)):
        for chunk in stream:
            if desk.reading().concern == "sad" and not comfort:
                break
            pieces += chunk.tool_call_chunks
            cut = cut or chunk.response_metadata.get("finish_reason") == "length"
            release(gate.feed(chunk.text))
            if gate.stopped:
                break
    if desk.reading().concern == "sad" and not comfort:
        # That draft was begun before the message was judged, and may be a joke.
        return speak(desk, messages, show, last_call=True)
    release(gate.close(cut=cut))

    calls = [] if last_call or comfort else _calls(pieces)
    if not calls and not any(letter.isalnum() for letter in "".join(shown)):
        gentle = comfort or desk.gentle
        release(say(desk.language, "santa.listening" if gentle else "santa.lost_for_words"))
    if calls and shown:
        show(Words(" "))
    return AIMessage("".join(shown), tool_calls=calls)


def _facts(desk: Desk, messages: Sequence[AnyMessage]) -> Facts:
    results = (getattr(message, "artifact", None) or {} for message in messages)
    shown = {result["name"]: result["standing"] for result in results if "standing" in result}
    if desk.name and desk.standing is not None:
        shown[desk.name] = desk.standing
    return Facts(desk.scores, [row.wish for row in desk.wishes], desk.standing, shown)


def _calls(pieces: Iterable[ToolCallChunk]) -> list[ToolCall]:
    """Calls that `ToolNode` will answer and any provider will accept back, however broken.

    Malformed arguments become none, which the tool's own validation reports to the model.
    """
    drafts: dict[object, list[str]] = {}
    ids: dict[int | None, str | None] = {}
    for piece in pieces:
        index = piece["index"]
        if piece["name"]:  # Some servers give every call the same index, or none.
            ids[index] = piece["id"] or secrets.token_hex()
        draft = drafts.setdefault((index, ids.get(index)), ["", ""])
        draft[0] = piece["name"] or draft[0]
        draft[1] += piece["args"] or ""
    calls = [
        ToolCall(
            id=secrets.token_hex(5)[:9],  # Mistral accepts no other length.
            name=re.sub(r"[^\w-]", "", name, flags=re.ASCII)[:64] or "unknown",
            args=_arguments(arguments),
        )
        for name, arguments in list(drafts.values())[:MAX_CALLS]
    ]
    return sorted(calls, key=lambda call: call["name"] == "check_naughty_list")


def _arguments(text: str) -> dict[str, str | bool]:
    try:
        given = json.loads(text).items()
    except ValueError, AttributeError, RecursionError:
        return {}
    return {
        name: value if isinstance(value, bool) else scrub(clean(value[:MAX_ARGUMENT]))
        for name, value in given
        if name.isidentifier() and isinstance(value, str | bool)
    }
