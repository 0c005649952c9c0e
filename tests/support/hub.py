"""A stand-in for Hugging Face that serves a tiny SmolLM3 with random weights."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import ml_dtypes
import numpy as np
from gguf.vocab import bytes_to_unicode
from safetensors.numpy import save

from santa.embedded import prefixes, weights
from training import adapter

WIDTH = 64


def tiny_model():
    """The default model's files. Its words are the prompts', so that those fit a slot."""
    letters = bytes_to_unicode()
    text = " ".join(m["content"] for name in prefixes.PROMPTS for m in prefixes.prefix(name))
    words = sorted({*re.findall(r" ?[A-Za-z]+", text), " =", " |", "user", "assistant", "ab"})
    tokens = list(dict.fromkeys([*letters.values(), *(w.replace(" ", "Ġ") for w in words)]))
    added = ["<|im_start|>", "<|im_end|>", "<think>", "</think>"]
    tokenizer = {
        "model": {"vocab": {token: i for i, token in enumerate(tokens)}, "merges": [["a", "b"]]},
        "added_tokens": [
            {"id": i, "content": token, "special": "|" in token}
            for i, token in enumerate(added, len(tokens))
        ],
    }
    config = {
        "vocab_size": len(tokens) + len(added),
        "bos_token_id": len(tokens),
        "eos_token_id": len(tokens) + 1,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "num_key_value_heads": 1,
        "max_position_embeddings": 4096,
        "rms_norm_eps": 1e-6,
        "rope_theta": 1e4,
    }
    layer = {
        **{f"mlp.{part}_proj": (WIDTH, WIDTH) for part in ("up", "down", "gate")},
        **{f"self_attn.{part}_proj": (WIDTH, WIDTH) for part in "qo"},
        **{f"self_attn.{part}_proj": (WIDTH // 2, WIDTH) for part in "kv"},
        **{f"{part}_layernorm": (WIDTH,) for part in ("input", "post_attention")},
    }
    shards = [
        {"embed_tokens": (config["vocab_size"], WIDTH), "norm": (WIDTH,)},
        {f"layers.0.{name}": shape for name, shape in layer.items()},
    ]
    random = np.random.default_rng(0)
    contents = [json.dumps(config).encode(), json.dumps(tokenizer).encode()] + [
        save(
            {
                f"model.{name}.weight": random.normal(0, 0.3, shape).astype(ml_dtypes.bfloat16)
                for name, shape in shard.items()
            }
        )
        for shard in shards
    ]
    return dict(zip(weights.DEFAULT_FILES, contents, strict=True))


def tiny_adapter(path):
    first, second = np.random.default_rng(0).normal(0, 0.3, (2, 4, WIDTH))
    adapter.write(path, {"model.layers.0.mlp.down_proj": (first, second.T)}, alpha=32, layers=1)
    return path


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {f"{weights.DEFAULT_REPO}/{name}": data for name, data in tiny_model().items()}
        self.fetched = []  # (file, first byte)
        self.cut_after = None  # Bytes of any one answer.
        self.ranges, self.damaged = True, False
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, name = self.server, self.path[1:].replace("/resolve/main", "")
        if name not in hub.files:
            return self.send_error(404)
        asked = re.match(r"bytes=(\d+)", self.headers.get("Range", "")) if hub.ranges else None
        start = int(asked[1]) if asked else 0
        body = hub.files[name][start:]
        self.send_response(206 if asked else 200)
        self.send_header("ETag", f'"{hashlib.sha256(hub.files[name]).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            hub.fetched.append((name.split("/")[-1], start))
            self.wfile.write((body[::-1] if hub.damaged else body)[: hub.cut_after])
        return None

    do_GET = do_HEAD

    def log_message(self, *_):
        pass
