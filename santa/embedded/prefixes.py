"""The fixed start of each prompt, read once by the model and then kept in a slot of its own.

Reading one takes two cores up to a minute, so the model's state after it is also kept on disk.
Only these fixed texts are ever saved, never a visitor's words.
"""

import hashlib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx2
from filelock import FileLock

from santa import prompts

PROMPTS = ("reading", "party", "family")
SPARE_SLOT = len(PROMPTS)  # For every other request, so that none evicts a prefix.
SLOT_TOKENS = 3584
MESSAGE_TOKENS, NOTES_TOKENS = 800, 160  # These fit in a slot after the longest prefix.


def prefix(name: str, *, adapted: bool = False) -> list[dict[str, str]]:
    """A model with the adapter has learned to read, and needs no examples of that."""
    prompt = prompts.load(f"embedded_{name}")
    messages = [{"role": "system", "content": prompt["instructions"].strip()}]
    for asked, answer in [] if adapted and name == "reading" else prompt["examples"]:
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": answer}]
    return messages


def slot(name: str) -> dict[str, Any]:
    """What sends a request to a prompt's slot. A server with no adapter ignores `lora`."""
    adapter = {"lora": [{"id": 0, "scale": 1}]} if name == "reading" else {}
    return {"id_slot": PROMPTS.index(name), **adapter}


def fill_slots(
    server: httpx2.Client,
    model: Path,
    adapter: Path | None,
    folder: Path,
    report: Callable[[float], None],
) -> None:
    """Restore each prefix from `folder`, the server's `slot_save_path`, or read and save it."""
    files = filter(None, (model, adapter))
    weights = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files]

    def ask(name: str, path: str, **request: object) -> None:
        server.post(path, json={**request, **slot(name), "max_tokens": 1}).raise_for_status()

    with FileLock(folder / "lock"):
        kept = []
        for number, name in enumerate(PROMPTS):
            messages = prefix(name, adapted=bool(adapter))
            digest = hashlib.sha256(repr((weights, version("xllamacpp"), messages)).encode())
            kept.append(f"{name}-{digest.hexdigest()[:16]}")
            file = {"filename": kept[-1]}
            ask(name, "/v1/completions", prompt=".")  # A slot is wiped when its adapter comes on.
            if server.post(f"/slots/{number}?action=restore", json=file).is_error:
                messages.append({"role": "user", "content": "."})
                ask(name, "/v1/chat/completions", messages=messages)
                server.post(f"/slots/{number}?action=save", json=file)  # A full disk costs time.
            report((number + 1) / len(PROMPTS))
        for saved in folder.glob("*-*"):
            if saved.name not in kept:
                saved.unlink()
