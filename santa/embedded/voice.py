"""Santa's reply: set lines where a rule hangs on the words, and the model's joke elsewhere."""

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
from santa.embedded.directions import cost_points, direct, good_news, went_smoothly
from santa.embedded.notes import Notes, plain
from santa.embedded.prefixes import prefix, slot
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
    if line and went_smoothly(results) and not cost_points(results):
        yield AIMessageChunk(content=line)  # The cards say the rest.
        return

    prompt = convert_to_messages(prefix(voice))
    said = quoted(messages[now])
    # "Yes" means nothing by itself. A name does, and the model would only repeat its last joke.
    if before and not results and not notes.speaker and len(said.split()) <= 3:
        prompt += [HumanMessage(quoted(messages[before[-1]])), AIMessage(quoted(messages[now - 1]))]
    if late := [r["action"] for r in results if "action" in r and not notes.told]:
        said = f"{said}. {plain('. '.join(late))}"  # The deed was told before this name.
    steps, opening, closing, stops = direct(brief, notes, name, results)
    news = "" if brief.comfort else good_news(brief.briefing)
    note = f"[{cues['briefing'].format(briefing=news)}]\n" if news else ""
    prompt.append(HumanMessage(f"{note}{said}\n[{' '.join(steps)}]"))
    if opening:
        prompt.append(AIMessage(opening))  # llama.cpp goes on from an unfinished reply.
        yield AIMessageChunk(content=opening)
    yield from model.stream(
        prompt,
        purse,
        max_tokens=75,
        temperature=0.4,
        stop=["[", "\n", *stops],
        extra_body={**slot(voice), "min_p": 0.1, **NO_ECHO},
    )
    if closing:
        yield AIMessageChunk(content=f". {closing}")
    if not brief.comfort:
        line = line or lines.follow_up(brief, name, results, messages[now - 1].text if now else "")
    if line:
        yield AIMessageChunk(content=f"\n{line}")


def quoted(message: AnyMessage) -> str:
    return plain(message.text)[:LONGEST_QUOTE].replace("[", "(").replace("]", ")")
