"""The model's own process: fetch the model, serve it, and leave when the app does.

It reads its orders as one line of JSON, and writes a line of JSON whenever its progress changes.
"""

import json
import os
import sys
import threading
from functools import partial
from pathlib import Path

import httpx2
import xllamacpp  # type: ignore[import-untyped]

from santa.embedded import prefixes
from santa.embedded.weights import DEFAULT_GGUF, obtain

MOST_THREADS = 8  # Memory, not arithmetic, is the limit beyond this.


def main() -> None:
    orders = json.loads(sys.stdin.readline())
    models, key = Path(orders["models"]), orders["key"]
    news = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # What llama.cpp prints must not be taken for news.
    last = ""

    def report(stage: str, fraction: float = 0, **more: object) -> None:
        nonlocal last
        line = json.dumps({"stage": stage, "fraction": round(fraction, 2), **more})
        if line != last:
            print(last := line, file=news)

    watch = threading.Thread(target=leave_with_app, daemon=True)
    watch.start()
    try:
        model = obtain(orders["model"], models, report)
        report("load")
        saved = models / "prefixes"
        saved.mkdir(parents=True, exist_ok=True)
        adapter = Path(orders["adapter"]) if model.name == DEFAULT_GGUF else None
        server = serve(model, adapter, key, saved)
        address, headers = server.listening_address, {"Authorization": f"Bearer {key}"}
        with httpx2.Client(base_url=address, headers=headers, timeout=None, trust_env=False) as own:
            prefixes.fill_slots(own, model, adapter, saved, partial(report, "load"))
    except Exception as error:
        report("failed", problem=str(error) or type(error).__name__)
        os._exit(1)
    report("ready", 1, address=address, adapted=bool(adapter))
    watch.join()


def leave_with_app() -> None:
    os.read(0, 1)  # Returns when the pipe closes, however the app ended.
    os._exit(0)


def serve(model: Path, adapter: Path | None, key: str, saved: Path) -> xllamacpp.Server:
    params = xllamacpp.CommonParams()
    params.model.path = str(model)
    # At no strength, until a request asks for it: Santa's voice and the elves are the plain model.
    params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(str(adapter), 0)] if adapter else []
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.cors_origins, params.cors_credentials = "", False
    params.ui = params.endpoint_slots = False
    params.verbosity = -1
    params.n_parallel = prefixes.SPARE_SLOT + 1
    params.n_ctx = params.n_parallel * prefixes.SLOT_TOKENS
    params.n_batch = params.n_ubatch = 128
    params.cache_ram_mib = 0  # Its default keeps up to 8 GB of old prompts.
    params.slot_save_path = f"{saved}{os.sep}"
    # The weights are repacked as they load, so a mapped file would be in memory twice.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    # On a CPU, flash attention is the slower kind.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.fit_params = params.warmup = False
    params.enable_reasoning = 0
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = min(cores, MOST_THREADS)
    try:
        return xllamacpp.Server(params)
    except RuntimeError:
        raise ValueError(
            f"{model} did not load: it is no GGUF model, or memory is short."
        ) from None


if __name__ == "__main__":
    main()
