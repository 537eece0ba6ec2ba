"""Finds whose each number or level is: the person's own, a group's, an old one, or part of a story."""

import json
import re
from pathlib import Path

import numpy as np
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.constants import ENTITIES, INTENT, TEXT
from rasa.shared.nlu.training_data.message import Message
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from .base import Trained

SPAN = re.compile(r"@(?:number|value|feature)\b")
OWN, OTHER = "own", "@other"
SUBJECTS = (OTHER, "i", "we", "my", "mine", "applicant")
REACH = 8


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=True)
class RoleTagger(Trained):
    """Logistic regression on the words around a placeholder. An entity's name is its role.

    It learns from the phrases of the configured `intents`, where a value that is not marked is the person's own.
    The words in `others` count as one, so that what it learns of a sister holds of a cousin too.
    """

    def _learn(self, examples: list[Message], folder: Path) -> None:
        contexts, roles = [], []
        for example in examples:
            marked = {entity["start"]: entity["entity"] for entity in example.get(ENTITIES, [])}
            if marked or example.get(INTENT) in self._config["intents"]:
                for span in SPAN.finditer(example.get(TEXT)):
                    contexts.append(self._context(example.get(TEXT), span))
                    roles.append(marked.get(span.start(), OWN))
        vectorizer = DictVectorizer()
        model = LogisticRegression(C=self._config["strength"], max_iter=500)
        model.fit(vectorizer.fit_transform(dict.fromkeys(context, 1) for context in contexts), roles)
        weights = dict(zip(vectorizer.feature_names_, model.coef_.T.tolist(), strict=True))
        stored = {"roles": model.classes_.tolist(), "bias": model.intercept_.tolist(), "weights": weights}
        (folder / "roles.json").write_text(json.dumps(stored))

    def _restore(self, folder: Path) -> None:
        stored = json.loads((folder / "roles.json").read_text())
        self._roles, self._bias, self._weights = stored["roles"], stored["bias"], stored["weights"]

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            text, entities = message.get(TEXT, ""), []
            for span in SPAN.finditer(text):
                known = [self._weights[name] for name in self._context(text, span) if name in self._weights]
                role = self._roles[np.sum([self._bias, *known], axis=0).argmax()]
                if role != OWN:
                    place = len(text[: span.start()].split())
                    entities.append(
                        {"entity": role, "value": span[0], "start": span.start(), "end": span.end(), "place": place}
                    )
            message.set(ENTITIES, entities, add_to_output=True)
        return messages

    def _context(self, text: str, span: re.Match[str]) -> list[str]:
        others = self._config["others"].split()
        before, after = (
            [OTHER if word.removesuffix("s") in others else word for word in side.split()]
            for side in (text[: span.start()], text[span.end() :])
        )
        subject = next((word for word in reversed(before) if word in SUBJECTS), None)
        return [f"subject {subject}", *_neighbours(span[0], before[: -REACH - 1 : -1], after[:REACH])]


def _neighbours(span: str, before: list[str], after: list[str]) -> list[str]:
    """The nearest words by their place, and those of the span's own stretch and the farther ones by their side."""
    names = [span]
    for side, words in (("<", before), (">", after)):
        padded = [*words, "|", "|", "|"]
        names += [f"{side}{count} {' '.join(padded[:count])}" for count in (1, 2, 3)]
        stretch = next((at for at, word in enumerate(words) if word == span), len(words))
        names += [f"{side}own {word}" for word in words[:stretch]] + [f"{side}far {word}" for word in words[stretch:]]
        names += [f"{side}pair {first} {second}" for first, second in zip(words[1:stretch], words, strict=False)]
    return sorted(set(names))
