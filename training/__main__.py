"""Fit the adapter to the lessons, going once through them."""

import random
from typing import Any

import click
import gguf
import torch
from peft import LoraConfig, inject_adapter_in_model
from transformers import AutoModelForCausalLM, AutoTokenizer, get_linear_schedule_with_warmup

from santa.embedded.convert import storage
from santa.embedded.server import ADAPTER
from santa.embedded.weights import DEFAULT_REPO
from training import adapter, lesson
from training.batches import pack

RANK, ALPHA = 4, 32
PARTS = ["v_proj", "o_proj", "down_proj"]  # Few, as each one costs time on every token.
FIRST_LAYER = 12  # Those before it need no gradient, which saves time.
BATCH, RATE, WARM_UP = 16, 5e-4, 10


@click.command(help=__doc__)
@click.option("--weights", default=DEFAULT_REPO, help="A folder that holds the model already.")
def main(weights: str) -> None:
    torch.manual_seed(0)
    lessons = lesson.load()
    random.Random(0).shuffle(lessons)
    batches = [lessons[at : at + BATCH] for at in range(0, len(lessons), BATCH)]
    tokenizer, model = AutoTokenizer.from_pretrained(weights), student(weights)
    trained = [layer for layer in model.parameters() if layer.requires_grad]
    optimiser = torch.optim.AdamW(trained, RATE, betas=(0.9, 0.95), weight_decay=0)
    schedule = get_linear_schedule_with_warmup(optimiser, WARM_UP, len(batches))
    for step, batch in enumerate(batches, 1):
        inputs, wanted = pack(batch, tokenizer)
        with torch.autocast("cpu", torch.bfloat16):
            logits = model(**inputs, use_cache=False).logits[0]
        loss = torch.nn.functional.cross_entropy(logits.float(), wanted, reduction="sum") / BATCH
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        click.echo(f"Step {step} of {len(batches)}: loss {loss.item():.2f} a lesson")
    adapter.write(ADAPTER, pairs(model), ALPHA, model.config.num_hidden_layers)


def student(weights: str) -> Any:
    """The model rounded as Santa runs it, so that the adapter also makes up for the rounding."""
    model = AutoModelForCausalLM.from_pretrained(
        weights, dtype=torch.bfloat16, attn_implementation="eager"
    )
    for name, layer in model.named_parameters():
        kind = storage(name, list(layer.shape))
        rounded = gguf.dequantize(gguf.quantize(layer.data.float().numpy(), kind), kind)
        layer.data = torch.from_numpy(rounded).bfloat16()
    layers = list(range(FIRST_LAYER, model.config.num_hidden_layers))
    lora = LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules=PARTS, layers_to_transform=layers)
    inject_adapter_in_model(lora, model)
    for layer in model.parameters():
        if layer.requires_grad:
            layer.data = layer.data.float()  # Small updates would vanish in 16 bits.
    return model


def pairs(model: Any) -> dict[str, adapter.Pair]:
    return {
        name: (
            part.lora_A.default.weight.detach().numpy(),
            part.lora_B.default.weight.detach().numpy(),
        )
        for name, part in model.named_modules()
        if hasattr(part, "lora_A")
    }


if __name__ == "__main__":
    main()
