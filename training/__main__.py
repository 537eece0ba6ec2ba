"""Trains the parser: python -m training ENCODER CHECKPOINT. A run that was stopped goes on from its checkpoint."""

import argparse
import json
import time
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary
from torch.nn.functional import cross_entropy, normalize

from bot.rasa_project.components.network import MODEL, WORD, Words
from training.batches import IGNORED, Batch, Batcher
from training.examples import LABELS, UNKNOWN, digest, every_example, gloss_of
from training.model import Parser, export, learned_in
from training.variety import Variety

RATES, WARM_UP, HELD_OUT = (7e-4, 1e-3), 80, 50
"""The rates are the adapter's and the heads'. One example in `HELD_OUT` is kept back, for calibration."""
HIDDEN, AVERAGED = 0.07, 600
"""The share of tokens that training hides, and about how many of its last steps the shipped weights are the mean of."""
WITNESSES = ("why was I turned down, and what if I borrowed 2k less?", "Unter 24 Monaten geht bei mir nichts")
PADDING, MASK = 1, 250001


def outputs(parser: Parser, batch: Batch, *, fast: bool) -> Batch:
    with torch.autocast("cpu", torch.bfloat16, enabled=fast):
        scores = parser(
            batch["ids"], batch["known"], torch.tensor(1.0), -1e4 * (batch["ids"] == PADDING)[:, None, None]
        )
    return {name: batch["pooling"] @ rows.float() for name, rows in zip(parser.names, scores, strict=True)}


def loss_of(scores: Batch, batch: Batch, meanings: Tensor) -> Tensor:
    words, spans, glossed = batch["acts"] != IGNORED, batch["roles"] > 0, batch["glosses"] != IGNORED
    of_acts = cross_entropy(scores["acts"][words], batch["acts"][words], reduction="none", label_smoothing=0.02)
    of_acts += binary(scores["tags"][words], batch["tags"][words], reduction="none").sum(dim=1)
    of_acts += 0.3 * cross_entropy(scores["languages"][words], batch["languages"][words], reduction="none")
    ties = (scores["queries"] @ scores["keys"].mT).masked_fill(batch["pooling"].sum(dim=2)[:, None] == 0, -1e4)
    found, wanted = scores["meanings"][glossed], batch["glosses"][glossed]
    losses = (
        (of_acts * batch["weights"][words]).sum(),
        cross_entropy(scores["roles"][words], batch["roles"][words], reduction="sum"),
        binary(scores["starts"][..., 0][words], batch["act_starts"][words], reduction="sum"),
        binary(scores["starts"][..., 1][spans], batch["span_starts"][spans], reduction="sum"),
        -ties.log_softmax(dim=2).masked_fill(~batch["ties"], -1e4).logsumexp(dim=2)[spans].sum(),
        3 * (found - meanings[wanted]).square().sum(),
        0.2 * cross_entropy(15 * found @ meanings.T, wanted, reduction="sum", ignore_index=0),
    )
    return torch.stack(losses).sum() / batch["ids"].numel()


@torch.no_grad()
def meanings_of(glosses: list[str], parser: Parser, words: Words) -> Tensor:
    by_length: dict[int, dict[int, list[int]]] = defaultdict(dict)
    found = torch.zeros(len(glosses), parser.sizes[-1])
    for at, own in enumerate(map(words.phrase, glosses)):
        by_length[len(own)][at] = own
    for alike in by_length.values():
        ids = torch.tensor(list(alike.values()))
        found[list(alike)] = normalize(parser(ids, torch.zeros(ids.shape), torch.tensor(0.0))[-1].mean(dim=1))
    found[glosses.index(UNKNOWN)] = 0
    return found


@torch.no_grad()
def calibrated(parser: Parser, batches: list[Batch]) -> dict[str, float]:
    """How often the act and every role are right on held-out examples, and the temperature that fits them best."""
    scores, labels, are_right = [], [], []
    for batch in batches:
        found = outputs(parser, batch, fast=False)
        first = (batch["act_starts"].cumsum(dim=1) == 1) & (batch["acts"] != IGNORED)
        scores.append((found["acts"] * first[..., None]).sum(dim=1) / first.sum(dim=1, keepdim=True))
        labels.append(batch["acts"][:, 1])
        are_right.append(((found["roles"].argmax(dim=2) == batch["roles"]) | (batch["roles"] == IGNORED)).all(dim=1))
    score, label = torch.cat(scores), torch.cat(labels)
    return {
        "temperature": min((step / 20 for step in range(10, 60)), key=lambda one: cross_entropy(score / one, label)),
        "held_out": len(label),
        "first_act_right": round((score.argmax(dim=1) == label).float().mean().item(), 3),
        "all_roles_right": round(torch.cat(are_right).float().mean().item(), 3),
    }


def train(encoder: Path, checkpoint: Path, passes: int, target: Path, *, afresh: bool) -> None:
    torch.manual_seed(0)
    examples, words, data = every_example(), Words(encoder), digest()
    labels = LABELS | {"languages": sorted({one.language for one in examples})}
    held = [one for one in examples if zlib.crc32(one.text.encode()) % HELD_OUT == 0]
    kept = [one for one in examples if zlib.crc32(one.text.encode()) % HELD_OUT]
    marked = ((act, at) for one in kept for act in one.acts for at, own in enumerate(act.pieces) if own.role != "none")
    glosses = sorted({UNKNOWN, *(gloss_of(*one) for one in marked)})
    parser, batcher = Parser(encoder, labels), Batcher(words, labels, glosses)
    meanings, learned = meanings_of(glosses, parser, words), parser.learned()
    groups = [{"params": [one for name, one in learned.items() if ("encoder" in name) == part]} for part in (1, 0)]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.1, fused=True)
    if not afresh:
        parser.load_state_dict(learned_in(MODEL, parser), strict=False)
    done, mean = 0, {name: one.detach().clone() for name, one in learned.items()}
    if checkpoint.exists() and (stored := torch.load(checkpoint))["run"] == [data, passes]:
        parser.load_state_dict(stored["weights"], strict=False)
        optimiser.load_state_dict(stored["optimiser"])
        done, mean = stored["done"], stored["mean"]

    parser.train()
    fast = torch.cpu._is_avx512_bf16_supported()
    for layer in parser.adapted if fast else ():  # or they would be cast again at every step
        layer.weight.data = layer.weight.data.bfloat16()
    for number in range(done, passes):
        batches = batcher.batches(Variety(kept, number).drawn(), number)
        began, total = time.monotonic(), 0.0
        for step, batch in enumerate(batches):
            progress = (number + (step + 1) / len(batches)) / passes
            for group, rate in zip(optimiser.param_groups, RATES, strict=True):
                group["lr"] = rate * min(1 if number else (step + 1) / WARM_UP, 1, 2 * (1 - progress) + 0.2)
            is_hidden = (torch.rand(batch["ids"].shape) < HIDDEN) & batch["pooling"][:, 1:].any(dim=1)
            batch["ids"].masked_fill_(is_hidden, MASK)
            loss = loss_of(outputs(parser, batch, fast=fast), batch, meanings)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(learned.values(), 1)
            optimiser.step()
            for name, one in learned.items():
                mean[name].lerp_(one.detach(), 1 / AVERAGED)
            total += loss.item()
            if step % 200 == 0 or step == len(batches) - 1:
                print(f"Pass {number + 1}, {progress:.0%}: {total / (step + 1):.3f}, {time.monotonic() - began:.0f} s")
        stored = {"run": [data, passes], "done": number + 1, "weights": learned, "optimiser": optimiser.state_dict()}
        torch.save(stored | {"mean": mean}, checkpoint.with_suffix(".new"))
        checkpoint.with_suffix(".new").replace(checkpoint)

    parser = Parser(encoder, labels)
    parser.load_state_dict(mean, strict=False)
    figures = calibrated(parser, batcher.batches(Variety(held, 0).drawn(), 0))
    card = {"labels": labels, "digest": data, "examples": len(examples), **figures, "witnesses": {}}
    for text in WITNESSES:  # so that a test can compare ONNX Runtime with PyTorch, and need no PyTorch
        ids, pooling = words.tokens(WORD.findall(text), "start")
        given = {"ids": np.array(ids), "known": np.zeros(len(ids), np.float32), "pooling": pooling}
        scores = outputs(parser, {name: torch.tensor(one)[None] for name, one in given.items()}, fast=False)
        card["witnesses"][text] = {name: one[0, -1, :40].tolist() for name, one in scores.items()}
    export(parser, encoder, card, target)
    print(json.dumps(figures))


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("encoder", type=Path)
    options.add_argument("checkpoint", type=Path)
    options.add_argument("--passes", type=int, default=4)
    options.add_argument("--afresh", action="store_true", help="start from the plain encoder, not the shipped parser")
    options.add_argument("--target", type=Path, default=MODEL)
    train(**vars(options.parse_args()))
