"""Reads the marked examples that docs/examples.md describes. As a command, it checks the files that it is given."""

import csv
import hashlib
import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
LABELS = {
    kind: names.split() for kind, names in tomllib.loads(Path(__file__).with_name("labels.toml").read_text()).items()
}
PASTED = 700
"""So many of the spam filter's messages serve as texts to be judged. Its last thousand are kept for tests."""
UNKNOWN = ""
"""The gloss of an amount whose words do not show what it is of. Its meaning is the zero vector."""
ACT = re.compile(r"<([a-z_]+(?: [a-z_]+)*)> ?")
SPAN = re.compile(r"\[([^\[\]]+)\]\(([a-z_]+)([<>]?)(?::([^()]+))?\)")


@dataclass(frozen=True)
class Piece:
    """A span, or the words between two."""

    text: str
    role: str = "none"
    gloss: str = ""
    tie: int = 0
    """How many pieces further on the name that it belongs to is."""


@dataclass(frozen=True)
class MarkedAct:
    label: str
    tags: tuple[str, ...]
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class Example:
    language: str
    contexts: tuple[str, ...]
    """Empty if it means the same in any."""
    acts: tuple[MarkedAct, ...]
    known: frozenset[str] = frozenset()
    """The words that a system's description is supposed to have, in lower case."""

    @property
    def text(self) -> str:
        return "".join(piece.text for act in self.acts for piece in act.pieces)


def every_example() -> list[Example]:
    with (DATA / "sms_spam" / "sms_spam.csv").open(encoding="utf-8") as file:
        texts = [row["text"][:200] for row in csv.DictReader(file)][:PASTED]
    pasted = [Example("en", ("text",), (MarkedAct("pasted", (), (Piece(text),)),)) for text in texts]
    return [*(example for file in _files() for example in read_examples(file)), *pasted]


def digest() -> str:
    """Of the labels and the examples. The model records that of those it was trained on."""
    return hashlib.sha256(repr((LABELS, every_example())).encode()).hexdigest()[:16]


def _files() -> list[Path]:
    return sorted(DATA.glob("languages/*/examples/*.txt"))


def read_examples(file: Path) -> Iterator[Example]:
    heading, contexts, faults = "", "", []
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("=="):
            heading, _, contexts = line[2:].partition("@")
        elif line.strip() and not line.startswith("# "):
            try:
                yield Example(file.parts[-3], _known("contexts", contexts.split()), marked_acts(line, heading))
            except ValueError as error:
                faults.append(f"{file}:{number}: {error}")
    if faults:
        raise ValueError("\n".join(faults))


def marked_acts(line: str, heading: str = "") -> tuple[MarkedAct, ...]:
    parts = [heading, *ACT.split(line.strip().replace("\\n", "\n"))]
    return tuple(_act(names.split(), text) for names, text in zip(parts[::2], parts[1::2], strict=True) if text)


def gloss_of(act: MarkedAct, place: int) -> str:
    piece = act.pieces[place]
    if piece.gloss or not re.search(r"\d", piece.text):
        return (piece.gloss or piece.text).lower().replace("_", " ").strip()
    return gloss_of(act, place + piece.tie) if piece.tie else UNKNOWN


def _act(names: list[str], text: str) -> MarkedAct:
    pieces, ties, end = [], {}, 0
    for found in SPAN.finditer(text):
        pieces += [Piece(text[end : found.start()]), Piece(found[1], _known("roles", [found[2]])[0], found[4] or "")]
        ties[len(pieces) - 1], end = found[3], found.end()
    pieces.append(Piece(text[end:]))
    if any("](" in piece.text for piece in pieces) or not names:
        raise ValueError("a span is badly marked, or the line has no act")
    for at, side in ties.items():
        if side:
            beside = range(at + 1, len(pieces)) if side == ">" else range(at - 1, -1, -1)
            name = next((place for place in beside if pieces[place].role == "name"), None)
            if name is None:
                raise ValueError(f"[{pieces[at].text}] has no name on that side")
            pieces[at] = replace(pieces[at], tie=name - at)
    return MarkedAct(_known("acts", names[:1])[0], _known("tags", names[1:]), tuple(pieces))


def _known(kind: str, names: list[str]) -> tuple[str, ...]:
    if strange := [name for name in names if name not in LABELS[kind]]:
        raise ValueError(f"{strange[0]} is none of the {kind}")
    return tuple(names)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        try:
            print(f"{name}: {len(list(read_examples(Path(name).resolve())))} examples")
        except ValueError as error:
            print(error)
