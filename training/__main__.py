"""Fit the adapter to the lessons, going once through them."""

from copy import deepcopy
from pathlib import Path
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
# Where the processor lacks it, 16-bit arithmetic is emulated, and far slower than 32-bit.
BF16 = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
FLOAT = torch.bfloat16 if BF16 else torch.float32


@click.command(help=__doc__)
@click.option(
    "--add",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="Go on from today's adapter, with this file of lessons and some of the others.",
)
@click.option(
    "--others", type=click.IntRange(0), help="How many. As many as are added, by default."
)
@click.option("--weights", default=DEFAULT_REPO, help="A folder that holds the model already.")
def main(add: tuple[Path, ...], others: int | None, weights: str) -> None:
    torch.manual_seed(0)
    lessons = lesson.course(add, others)
    batches = [lessons[at : at + BATCH] for at in range(0, len(lessons), BATCH)]
    tokenizer, model = AutoTokenizer.from_pretrained(weights), student(weights)
    learning, layers = pairs(model), model.config.num_hidden_layers
    if add:
        adapter.read_into(ADAPTER, learning, layers)
    start = deepcopy(learning)
    trained = [layer for layer in model.parameters() if layer.requires_grad]
    optimiser = torch.optim.AdamW(trained, RATE, betas=(0.9, 0.95), weight_decay=0)
    schedule = get_linear_schedule_with_warmup(optimiser, WARM_UP, len(batches))
    for step, batch in enumerate(batches, 1):
        inputs, wanted = pack(batch, tokenizer)
        with torch.autocast("cpu", torch.bfloat16, enabled=BF16):
            logits = model(**inputs, use_cache=False).logits[0]
        loss = torch.nn.functional.cross_entropy(logits.float(), wanted, reduction="sum") / BATCH
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        click.echo(f"Step {step} of {len(batches)}: loss {loss.item():.2f} a lesson")
        # At every step, so that a run which dies late is not lost.
        adapter.write(ADAPTER, adapter.halfway(start, learning) if add else learning, ALPHA, layers)


def student(weights: str) -> Any:
    """The model rounded as Santa runs it, so that the adapter also makes up for the rounding."""
    model = AutoModelForCausalLM.from_pretrained(
        weights, dtype=torch.bfloat16, attn_implementation="eager"
    )
    for name, layer in model.named_parameters():
        kind = storage(name, list(layer.shape))
        rounded = gguf.dequantize(gguf.quantize(layer.data.float().numpy(), kind), kind)
        layer.data = torch.from_numpy(rounded).to(FLOAT)
    layers = list(range(FIRST_LAYER, model.config.num_hidden_layers))
    lora = LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules=PARTS, layers_to_transform=layers)
    inject_adapter_in_model(lora, model)
    for layer in model.parameters():
        if layer.requires_grad:
            layer.data = layer.data.float()  # Small updates would vanish in 16 bits.
    return model


def pairs(model: Any) -> dict[str, adapter.Pair]:
    """Views of the adapter's weights: a change to them changes the model."""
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
