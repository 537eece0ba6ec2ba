"""The network: a frozen multilingual encoder, a LoRA adapter on each of its linear layers, and linear heads."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import BertConfig, BertModel

RANK, WIDTH, TIE_WIDTH = 32, 384, 48
MIDDLE, USUAL_LENGTH = 7, 5
ENCODER = {"vocab_size": 250037, "hidden_size": WIDTH, "intermediate_size": 1536, "attn_implementation": "eager"}
DROPOUT = {"hidden_dropout_prob": 0.1, "attention_probs_dropout_prob": 0}


class Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias, self.tuned = frozen.weight, frozen.bias, torch.tensor(1.0)
        self.down, self.up = nn.Linear(frozen.in_features, RANK, bias=False), nn.Linear(RANK, len(self.bias), False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.weight, self.bias) + self.up(self.down(states) * self.tuned)


class Parser(nn.Module):
    def __init__(self, encoder: Path, labels: dict[str, list[str]]) -> None:
        super().__init__()
        self.encoder = BertModel(BertConfig(**ENCODER, **DROPOUT), add_pooling_layer=False).requires_grad_(False)
        self.encoder.load_state_dict(load_file(encoder / "model.safetensors"), strict=False, assign=True)
        for name, layer in list(self.encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                self.encoder.set_submodule(name, Adapted(layer))
        self.adapted = [one for one in self.encoder.modules() if isinstance(one, Adapted)]
        self.rows = _rows(labels)
        sizes = Counter(kind for kind, _ in self.rows)
        self.names, self.sizes, self.heads = list(sizes), list(sizes.values()), nn.Linear(2 * WIDTH, len(self.rows))
        with torch.no_grad():  # or the adapter would learn how rare each label is, and flatten the states to do it
            bias = dict(zip(self.names, self.heads.bias.zero_().split(self.sizes), strict=True))
            bias["tags"][:], bias["roles"][0], bias["starts"][0] = -6, 5, -2
            self.heads.weight.mul_(0.1)[-WIDTH:] = 0
        self.mark = nn.Parameter(0.1 * torch.randn(WIDTH))
        self.eval()

    def forward(self, ids: Tensor, known: Tensor, tuned: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """Each head's output for each token. With `tuned` at 0, the last is the plain encoder's."""
        for layer in self.adapted:
            layer.tuned = tuned
        states = self.encoder.embeddings(ids, token_type_ids=torch.zeros_like(ids)) + known[..., None] * self.mark
        layers = [states := layer(states, mask) for layer in self.encoder.encoder.layer]
        # The last layer was trained to sum a sentence up, and a middle one still knows more of each word.
        both = [nn.functional.layer_norm(one, (WIDTH,)) for one in (layers[MIDDLE], states)]
        *scores, shift = self.heads(torch.cat(both, dim=-1)).float().split(self.sizes, dim=-1)
        return *scores, (states + shift * tuned / 8) / USUAL_LENGTH

    def learned(self) -> dict[str, nn.Parameter]:
        return {name: one for name, one in self.named_parameters() if one.requires_grad}


def export(parser: Parser, encoder: Path, card: dict[str, Any], target: Path) -> None:
    """Write the graph with what was learned, in half precision. The rest are places in the encoder's own file."""
    inputs = torch.tensor([[0, 5, 6, 2]]), torch.zeros(1, 4), torch.tensor(1.0)
    axes = {name: {1: "tokens"} for name in ("ids", "known", *parser.names)}
    names = {"input_names": ["ids", "known", "tuned"], "output_names": parser.names, "dynamic_axes": axes}
    whole = target.with_suffix(".whole")
    torch.onnx.export(parser, inputs, whole, dynamo=False, do_constant_folding=False, opset_version=17, **names)
    model, learned = onnx.load(whole), parser.learned()
    whole.unlink()
    with (encoder / "model.safetensors").open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        places = json.loads(file.read(length))
    for weight in model.graph.initializer:
        if (name := weight.name) in learned:
            weight.CopyFrom(onnx.numpy_helper.from_array(learned[name].detach().half().numpy(), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
        elif own := places.get(name.removeprefix("encoder.")):
            start, end = own["data_offsets"]
            onnx.external_data_helper.set_external_data(weight, "model.safetensors", 8 + length + start, end - start)
            weight.ClearField("raw_data")
    onnx.helper.set_model_props(model, {"card": json.dumps(card)})
    target.write_bytes(model.SerializeToString())


def learned_in(file: Path, parser: Parser) -> dict[str, Tensor]:
    """The learned weights of an exported parser. A label that it lacks keeps the row that `parser` has for it."""
    model = onnx.load(file, load_external_data=False)
    halves = {one.name.removesuffix(".half"): one for one in model.graph.initializer if one.name.endswith(".half")}
    found = {name: torch.tensor(onnx.numpy_helper.to_array(one)).float() for name, one in halves.items()}
    places = {row: at for at, row in enumerate(_rows(json.loads(model.metadata_props[0].value)["labels"]))}
    for name, fresh in parser.heads.named_parameters("heads"):
        rows = [found[name][places[row]] if row in places else fresh[at] for at, row in enumerate(parser.rows)]
        found[name] = torch.stack(rows)
    return found


def _rows(labels: dict[str, list[str]]) -> list[tuple[str, object]]:
    """What each output of the heads stands for."""
    sized = {"starts": range(2), "queries": range(TIE_WIDTH), "keys": range(TIE_WIDTH), "meanings": range(WIDTH)}
    named = {kind: labels[kind] for kind in ("acts", "tags", "roles", "languages")}
    return [(kind, one) for kind, own in (*named.items(), *sized.items()) for one in own]
