"""Find the model's file, fetching it from Hugging Face the first time."""

import hashlib
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from filelock import FileLock
from huggingface_hub import HfFileMetadata, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.constants import HF_HUB_ETAG_TIMEOUT
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from santa.embedded.convert import convert

DEFAULT_REPO = "HuggingFaceTB/SmolLM3-3B"
DEFAULT_FILES = (
    "config.json",
    "tokenizer.json",
    "model-00001-of-00002.safetensors",
    "model-00002-of-00002.safetensors",
)
DEFAULT_GGUF = "SmolLM3-3B-Q4_0.gguf"
ON_THE_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.-]*/)*\w[\w.+-]*\.gguf)")
STALL_SECONDS = 300

Report = Callable[[str, float], None]


def obtain(choice: str | None, models: Path, report: Report) -> Path:
    """The GGUF file for SANTA_MODEL. Only a file that is not yet in `models` needs the network."""
    if not choice:
        repo, name = DEFAULT_REPO, DEFAULT_GGUF
    elif (path := Path(choice).expanduser()).exists():
        return gguf_at(path)
    elif found := ON_THE_HUB.fullmatch(choice):
        repo, name = found.groups()
    else:
        raise ValueError(
            f"SANTA_MODEL is {choice!r}, which is not a file, a folder or owner/repo/file.gguf. "
            "For a hosted model, set OPENAI_API_KEY or OPENAI_BASE_URL too."
        )
    target = models / repo / name
    if target.exists():
        return target
    report("download", 0)
    unfinished = target.with_suffix(".unfinished")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():  # Another process may have finished while this one waited.
            download(repo, (name,) if choice else DEFAULT_FILES, unfinished, report)
            if not choice:
                convert(unfinished, unfinished / name, partial(report, "convert"))
            (unfinished / name).replace(target)
            shutil.rmtree(unfinished)
    return target


def gguf_at(path: Path) -> Path:
    files = sorted(path.glob("*.gguf")) if path.is_dir() else [path]
    if len(files) != 1:
        raise ValueError(f"{path} holds {len(files)} .gguf files. Set SANTA_MODEL to exactly one.")
    return files[0]


def download(repo: str, names: tuple[str, ...], folder: Path, report: Report) -> None:
    """Fetch files into `folder`, going on from whatever an earlier try left there.

    huggingface_hub's own download throws a partial file away, so it only supplies the addresses.
    """
    # Behind a slow mirror this is set to years, which overflows the HTTP client's timer.
    patience = min(HF_HUB_ETAG_TIMEOUT, 24 * 3600)
    files = {name: get_hf_file_metadata(hf_hub_url(repo, name), timeout=patience) for name in names}
    total = sum(file.size or 0 for file in files.values())
    done = 0
    for name, file in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as out:
            if out.tell() < (file.size or 0):
                headers = build_hf_headers() | {
                    "Range": f"bytes={out.tell()}-",
                    "Accept-Encoding": "identity",
                }
                with get_session().stream(
                    "GET", hf_hub_url(repo, name), headers=headers, timeout=STALL_SECONDS
                ) as response:
                    response.raise_for_status()
                    if response.status_code != 206:  # A mirror that sends the whole file anyway.
                        out.seek(0)
                        out.truncate()
                    for piece in response.iter_bytes():
                        out.write(piece)
                        report("download", (done + out.tell()) / total)
        check(path, file)
        done += file.size or 0


def check(path: Path, file: HfFileMetadata) -> None:
    """A large file's ETag on the hub is its SHA-256; a small one is checked by its size."""
    whole = path.stat().st_size == file.size
    if whole and re.fullmatch(r"[0-9a-f]{64}", file.etag or ""):
        with path.open("rb") as content:
            whole = hashlib.file_digest(content, "sha256").hexdigest() == file.etag
    if not whole:
        path.unlink()
        raise ValueError(f"{path.name} arrived damaged. It is fetched afresh on the next try.")
