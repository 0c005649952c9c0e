"""Turn SmolLM3's published weights into a 4-bit GGUF file, a tensor at a time and without torch."""

import json
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 that the weights are stored in.
import numpy as np
from safetensors import safe_open

ARCH = gguf.MODEL_ARCH.SMOLLM3
ROWS_AT_ONCE = 64
# Four bits hurt these the most, and they are a small share of the model.
EIGHT_BIT = ("embed_tokens", "k_proj", "v_proj")
# The published template thinks aloud and holds today's date, which would spoil a cached prefix.
CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role + '\n' }}"
    "{% if message.role == 'system' %}"
    "{{ '## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n' }}"
    "{% elif message.role == 'assistant' %}{{ '<think>\n\n</think>\n' }}{% endif %}"
    "{{ message.content + '<|im_end|>\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n<think>\n\n</think>\n' }}{% endif %}"
)


def convert(folder: Path, target: Path, report: Callable[[float], None]) -> None:
    """Write `target` from the config, tokenizer and safetensors files in `folder`."""
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[ARCH])
    describe_model(writer, config)
    describe_tokenizer(writer, json.loads((folder / "tokenizer.json").read_bytes()), config)
    names = gguf.get_tensor_name_map(ARCH, config["num_hidden_layers"])
    tensors = [tensor for path in sorted(folder.glob("*.safetensors")) for tensor in listed(path)]
    with closing(writer):
        for _, name, shape in tensors:
            kind = storage(name, shape)
            size = int(np.prod(gguf.quant_shape_to_byte_shape(shape, kind)))
            gguf_name = names.get_name(name, try_suffixes=(".weight",)) or name
            writer.add_tensor_info(gguf_name, shape, np.dtype(np.float32), size, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (path, name, _) in enumerate(tensors, 1):
            # Opened for each tensor, as every page that is read stays in memory until it closes.
            with safe_open(path, "numpy") as shard:
                writer.write_tensor_data(packed(name, shard.get_tensor(name), config))
            report(done / len(tensors))


def listed(path: Path) -> list[tuple[Path, str, list[int]]]:
    with safe_open(path, "numpy") as shard:
        return [(path, name, shard.get_slice(name).get_shape()) for name in shard.offset_keys()]


def storage(name: str, shape: list[int]) -> gguf.GGMLQuantizationType:
    if len(shape) == 1:
        return gguf.GGMLQuantizationType.F32
    if any(part in name for part in EIGHT_BIT):
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType.Q4_0


def packed(name: str, weights: np.ndarray, config: dict[str, Any]) -> np.ndarray:
    if weights.ndim == 1:
        return weights.astype(np.float32)
    if "q_proj" in name or "k_proj" in name:
        # llama.cpp rotates neighbouring pairs of a head's rows; transformers, its two halves.
        heads = config["num_attention_heads" if "q_proj" in name else "num_key_value_heads"]
        halves = weights.reshape(heads, 2, -1, weights.shape[1])
        weights = halves.swapaxes(1, 2).reshape(weights.shape)
    kind = storage(name, list(weights.shape))
    return np.concatenate(
        [
            gguf.quantize(weights[row : row + ROWS_AT_ONCE].astype(np.float32), kind)
            for row in range(0, len(weights), ROWS_AT_ONCE)
        ]
    )


def describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)


def describe_tokenizer(
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]
) -> None:
    tokens = {
        index: (text, gguf.TokenType.NORMAL) for text, index in tokenizer["model"]["vocab"].items()
    }
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    ordered = [tokens[index] for index in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("llama-bpe")
    writer.add_token_list([text for text, _ in ordered])
    writer.add_token_types([kind for _, kind in ordered])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(CHAT_TEMPLATE)
