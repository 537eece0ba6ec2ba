"""Makes what Rasa needs in order to run: the embedding model, its own environment, and the trained dialogue."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

from bot.rasa_host.build_cache import BuildCache
from bot.rasa_host.child import RUNTIME, Command, child_process, last_line
from bot.rasa_host.errors import SetupError

PROJECT = Path(__file__).parents[1] / "rasa_project"
PYTHON = "3.11"
EMBEDDING = "Xenova/all-MiniLM-L6-v2"
EMBEDDING_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
EMBEDDING_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
NOT_TRAINED_ON = ("embedding", "results", "tests")
"""Folders of the project. `results` is where Rasa's own commands write, unless they are told otherwise."""


@dataclass(frozen=True)
class Prepared:
    """Where the parts of a Rasa that is ready to start are."""

    environment: Path
    embedding: Path
    model: Path
    """The trained model, beside the files that it was trained from."""

    def python(self, *arguments: str | Path) -> Command:
        """The command that runs the interpreter of Rasa's environment with these arguments."""
        # Isolated, so that a PYTHONPATH meant for Askwhy cannot bring in today's libraries.
        return [self.environment / "bin" / "python", "-I", "-u", "-W", "ignore::DeprecationWarning", *arguments]

    def variables(self, scratch: Path) -> dict[str, str]:
        """The variables that keep Rasa and its libraries quiet, offline, and out of the user's own folders."""
        scratch.mkdir(parents=True, exist_ok=True, mode=0o700)
        folders = ("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR", "RASA_CACHE_DIRECTORY")
        return dict.fromkeys(folders, str(scratch)) | {
            "RASA_TELEMETRY_ENABLED": "false",
            "RASA_MAX_CACHE_SIZE": "0",
            "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
            "TF_CPP_MIN_LOG_LEVEL": "3",
            "TOKENIZERS_PARALLELISM": "false",
            "OPENBLAS_NUM_THREADS": "1",
        }


def prepare(folder: Path, progress: Callable[[str], None], *, show_training: bool = False) -> Prepared:
    """Does whichever steps are missing or out of date. With none to do, it starts no process and uses no network."""
    cache = BuildCache(folder.resolve(), progress)
    try:
        # First, because it is the quickest to find that there is no network.
        embedding = downloaded(
            cache, EMBEDDING, EMBEDDING_REVISION, EMBEDDING_FILES, "the language model (24 MB, once)"
        )
        environment = _environment(cache)
        return Prepared(environment, embedding, _model(cache, environment, embedding, show_training))
    except OSError as error:
        raise SetupError(
            f"Rasa could not be set up in {cache.root}: {error}. "
            "ASKWHY_HOME, or ASKWHY_RASA_HOME if it is set, must be writable, with 2 GB free."
        ) from None


def training_files(project: Path) -> dict[str, bytes]:
    """The content of each file that the model is trained from, by its path in the project."""
    phrases = (project / "data" / "nlu").glob("*.yml")  # a link to the English folder, which `rglob` does not follow
    paths = sorted({path.relative_to(project) for path in (*project.rglob("*.yml"), *project.rglob("*.py"), *phrases)})
    return {path.as_posix(): (project / path).read_bytes() for path in paths if path.parts[0] not in NOT_TRAINED_ON}


def link_embedding(project: Path, embedding: Path) -> None:
    """Links the language model into a Rasa project, where the components look for it."""
    link = project / "embedding"
    target = Path(os.path.relpath(embedding, project.resolve()))  # so that it survives a move of both
    if not (link.is_symlink() and link.readlink() == target):
        link.unlink(missing_ok=True)
        link.symlink_to(target)


def downloaded(cache: BuildCache, model: str, revision: str, files: tuple[str, ...], told: str) -> Path:
    """The folder with these files of a model of the hub. `told` names it in the progress."""

    def download(folder: Path) -> None:
        cache.progress(f"Downloading {told}")
        run_step(
            [sys.executable, "-P", RUNTIME / "download.py", model, revision, folder, *files],
            folder,
            {"HF_HOME": str(folder / ".cache"), "HF_HUB_DISABLE_PROGRESS_BARS": "1", "HF_HUB_DISABLE_TELEMETRY": "1"},
            failure=f"The language model {model} could not be downloaded",
            advice="Check the connection to huggingface.co and *.hf.co, or set HF_ENDPOINT to a mirror. Start again.",
        )

    return cache.get("embedding", (model, revision, files), files[-1], download)


def _environment(cache: BuildCache) -> Path:
    lock = RUNTIME / "requirements.lock"

    def install(folder: Path) -> None:
        cache.progress("Installing Rasa in an environment of its own (1.6 GB, once)")
        downloads = cache.root / "downloads"  # kept after a failure, so that the next try goes on from there
        variables = {
            "UV_CACHE_DIR": str(downloads),
            "UV_PYTHON_INSTALL_DIR": str(cache.root / "python"),
            # The system's certificate authorities, which the download of the language model trusts too.
            "UV_SYSTEM_CERTS": os.environ.get("UV_SYSTEM_CERTS", "true"),
        }
        steps: list[Command] = [
            ["venv", "--no-project", "--python", PYTHON, folder],
            # The lock is complete, and overrules some of Rasa's own pins.
            ["pip", "install", "--no-deps", "--python", folder / "bin" / "python", "--requirements", lock],
        ]
        for step in steps:
            run_step(
                [find_uv_bin(), *step],
                folder,
                variables,
                failure="Rasa's environment could not be installed",
                advice=f"It needs the package index, Python {PYTHON} or a way to download it, and 2 GB of disk.",
            )
        shutil.rmtree(downloads, ignore_errors=True)

    return cache.get("environment", (PYTHON, lock.read_bytes()), "bin/python", install)


def _model(cache: BuildCache, environment: Path, embedding: Path, show_training: bool) -> Path:
    sources = training_files(PROJECT)

    def train(folder: Path) -> None:
        cache.progress("Training the dialogue model (about two minutes, once)")
        # Rasa trains on a copy: it may rewrite its configuration, and the package may be read-only.
        for name, content in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        link_embedding(folder, embedding)
        rasa = Prepared(environment, embedding, folder)
        checks = () if show_training else ("--skip-validation",)  # nobody would see what they find
        run_step(
            rasa.python("-m", "rasa", "train", "--out", ".", "--fixed-model-name", "model", *checks),
            folder,
            rasa.variables(folder / "scratch"),
            failure="Training the dialogue model failed",
            advice=f"If you changed a file in {PROJECT}, correct it and start again.",
            show_output=show_training,
        )

    return cache.get("model", (environment.name, embedding.name, sources), "model.tar.gz", train)


def run_step(
    command: Command,
    folder: Path,
    variables: Mapping[str, str],
    *,
    failure: str,
    advice: str,
    show_output: bool = False,
) -> None:
    """Runs one step of the set-up. Its output goes to a log, unless it is to be shown."""
    log = folder.parent / "logs" / f"{folder.name.partition('-')[0]}.log"
    log.unlink(missing_ok=True)
    with child_process(command, folder=folder, variables=variables, log=None if show_output else log) as child:
        if child.wait() == 0:
            return
    if show_output:
        raise SetupError(f"{failure}. {advice}")
    raise SetupError(f"{failure} ({last_line(log)}). {advice} The log is {log}")
