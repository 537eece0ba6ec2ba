"""Trains on every language's phrases: python -m bot.multilingual.training DOWNLOADED FOLDER"""

import string
import sys
from pathlib import Path

from actions.languages.folders import CODES
from bot.multilingual.classifier import Classifier
from bot.multilingual.encoder import Encoder, cut_down
from bot.understanding.glossary import glossary_of
from bot.understanding.phrases import phrases_of


def with_stand_ins(masked: str, language: str) -> str:
    """The network knows no placeholders, so each is read as a word of its kind."""
    stand_ins = glossary_of(language).stand_ins
    return " ".join(stand_ins.get(word, word) for word in masked.split())


def train(downloaded: Path, folder: Path) -> None:
    examples = [(label, text, with_stand_ins(text, code)) for code in CODES[1:] for label, text in phrases_of(code)]
    labels, texts, spoken = zip(*examples, strict=True)
    cut_down(downloaded, folder, {*string.ascii_lowercase, *string.digits, *string.punctuation, *"".join(spoken)})
    Classifier.trained(texts, Encoder(folder).embed(spoken), labels).save(folder)


if __name__ == "__main__":
    train(*map(Path, sys.argv[1:]))
