"""Downloads the multilingual model, and trains on the languages' phrases, once for each state of them."""

import sys
from collections.abc import Callable
from pathlib import Path

from actions.languages.folders import CODES, FOLDER, read_table
from bot.rasa_host.build_cache import BuildCache
from bot.rasa_host.errors import SetupError
from bot.rasa_host.setup import downloaded, run_step

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FILES = ("tokenizer.json", "model.safetensors")
CODE = Path(__file__).parent


def prepare_multilingual(folder: Path, progress: Callable[[str], None]) -> Path:
    """The folder of the trained model. If that is up to date, it starts no process and uses no network."""
    cache = BuildCache(folder.resolve() / "languages", progress)
    sources = [CODE / f"{name}.py" for name in ("classifier", "encoder", "training")]
    sources += [file for code in CODES[1:] for file in sorted((FOLDER / code / "phrases").glob("*.yml"))]
    stand_ins = [read_table(code, "words.toml")["stand_ins"] for code in CODES[1:]]

    def train(target: Path) -> None:
        downloads = BuildCache(cache.root / "downloads", progress)
        source = downloaded(downloads, MODEL, REVISION, FILES, "the model for other languages (480 MB, once)")
        progress("Training it on the other languages' phrases (under a minute, once)")
        run_step(
            [sys.executable, "-P", "-m", "bot.multilingual.training", source, target],
            target,
            {"PYTHONPATH": str(CODE.parents[1])},
            failure="Training for other languages failed",
            advice=f"If you changed a file in {FOLDER}, correct it and try again.",
        )

    try:
        return cache.get("trained", (REVISION, stand_ins, *map(Path.read_bytes, sources)), "phrases.npz", train)
    except OSError as error:
        raise SetupError(f"Other languages could not be set up in {cache.root}: {error}. They need 700 MB.") from None
