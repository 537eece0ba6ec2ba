"""Labels clauses in the person's own words, and adds what Rasa has made of their gloss."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Thread

import numpy as np
from scipy.special import softmax

from actions.requests.reading import Labels, Reading
from bot.multilingual.classifier import Classifier
from bot.multilingual.encoder import Encoder, Floats
from bot.multilingual.setup import prepare_multilingual
from bot.multilingual.training import with_stand_ins
from bot.rasa_host.errors import DialogueUnavailable, SetupError

WAIT_SECONDS = 100
RETRY_SECONDS = 30
SHARPNESS, GLOSS_WEIGHT, UNRANKED = 16.0, 1.2, 0.02
"""The weights of the two opinions, and Rasa's confidence in a label that it has not ranked."""
RANKED = 10
QUESTIONS_KEPT = 8192

logger = logging.getLogger(__name__)


class StillPreparing(DialogueUnavailable):
    pass


class Labeller:
    def __init__(self, folders: Sequence[Path], progress: Callable[[str], None]) -> None:
        """The model is kept in the first of `folders` that has it, or can take it."""
        self._folders, self._progress = list(dict.fromkeys(folders)), progress
        self._loading: Future[tuple[Encoder, Classifier]] | None = None
        self._retry_at = 0.0
        self._embedded = lru_cache(QUESTIONS_KEPT)(self._embed_question)

    def start(self) -> Future[tuple[Encoder, Classifier]]:
        """Begins to fetch, train and load the model, unless that is done, under way, or has only just failed."""
        loading = self._loading
        if loading is None or (loading.done() and loading.exception() and time.monotonic() > self._retry_at):
            loading = self._loading = Future()
            loading.set_running_or_notify_cancel()  # a turn that gives up waiting must not cancel it
            Thread(target=self._load, args=[loading], daemon=True).start()
        return loading

    async def ready(self) -> None:
        try:
            await asyncio.wait_for(asyncio.wrap_future(self.start()), WAIT_SECONDS)
        except TimeoutError:
            raise StillPreparing from None

    def label(self, reading: Reading, of_gloss: Sequence[Labels], questions: Sequence[Sequence[str]]) -> list[Labels]:
        encoder, classifier = self.start().result()
        texts = [one.native for one in reading.clauses]
        scores = classifier.scores(texts, encoder.embed([with_stand_ins(text, reading.language) for text in texts]))
        found = []
        for clause, own, rasas in zip(reading.clauses, scores, of_gloss, strict=True):
            second = np.log([rasas.ranking.get(name, 0) + UNRANKED for name in classifier.intents])
            chances = softmax(SHARPNESS * own + GLOSS_WEIGHT * clause.glossed**2 * second)
            ranking = {classifier.intents[at]: float(chances[at]) for at in np.argsort(-chances)[:RANKED]}
            likeness = self._likeness(encoder.embed([clause.plain])[0], questions) if questions else []
            found.append(replace(rasas, ranking=ranking, likeness=likeness))
        return found

    def _likeness(self, said: Floats, questions: Sequence[Sequence[str]]) -> list[float]:
        return [max(float(self._embedded(one) @ said) for one in alike) for alike in questions]

    def _embed_question(self, question: str) -> Floats:
        return np.asarray(self.start().result()[0].embed([question.lower().strip("¿?¡!. ")])[0])

    def _load(self, loading: Future[tuple[Encoder, Classifier]]) -> None:
        try:
            folder = self._prepared()
            loading.set_result((Encoder(folder), Classifier.load(folder)))
        except Exception as error:
            logger.exception("Other languages cannot be read: %s", error)
            self._retry_at = time.monotonic() + RETRY_SECONDS
            loading.set_exception(DialogueUnavailable("The model for other languages is missing."))

    def _prepared(self) -> Path:
        for folder in self._folders[:-1]:  # an image's own is read-only
            with suppress(SetupError):
                return prepare_multilingual(folder, self._progress)
        return prepare_multilingual(self._folders[-1], self._progress)
