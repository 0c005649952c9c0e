"""A LoRA adapter in the form that llama.cpp loads."""

from collections.abc import Mapping
from pathlib import Path

import gguf
import numpy as np

from santa.embedded.convert import ARCH
from santa.embedded.prefixes import prefix

Pair = tuple[np.ndarray, np.ndarray]  # A layer's weights gain `alpha / rank * B @ A`.


def write(target: Path, pairs: Mapping[str, Pair], alpha: float, layers: int) -> None:
    """`pairs` is keyed by each layer's name in transformers."""
    names = gguf.get_tensor_name_map(ARCH, layers)
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[ARCH])
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, alpha)
    writer.add_description(prefix("reading")[0]["content"])  # So that a change can be noticed.
    for name, pair in pairs.items():
        for side, weights in zip("ab", pair, strict=True):
            writer.add_tensor(f"{names[name]}.weight.lora_{side}", weights.astype(np.float16))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def read_into(source: Path, pairs: Mapping[str, Pair], layers: int) -> None:
    names = gguf.get_tensor_name_map(ARCH, layers)
    saved = {tensor.name: tensor.data for tensor in gguf.GGUFReader(source).tensors}
    for name, pair in pairs.items():
        for side, weights in zip("ab", pair, strict=True):
            weights[:] = saved[f"{names[name]}.weight.lora_{side}"]


def halfway(start: Mapping[str, Pair], end: Mapping[str, Pair]) -> dict[str, Pair]:
    """The mean of an adapter before and after more lessons, which keeps the best of both."""
    return {
        name: ((a + end[name][0]) / 2, (b + end[name][1]) / 2) for name, (a, b) in start.items()
    }
