"""Makes what Rasa needs in order to run: the encoder, its own environment, and the trained dialogue."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

from bot.rasa_host.build_cache import BuildCache
from bot.rasa_host.child import RUNTIME, Command, child_process, last_line
from bot.rasa_host.errors import SetupError

PROJECT = Path(__file__).parents[1] / "rasa_project"
PYTHON = "3.11"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODER_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
ENCODER_FILES = {"sentencepiece.bpe.model": "cfc8146abe2a0488", "model.safetensors": "eaa086f0ffee582a"}
"""With the start of each one's SHA-256. The parser points at places in these very files."""
NOT_TRAINED_ON = ("encoder", "results", "tests")
"""Folders of the project. `results` is where Rasa's own commands write, unless they are told otherwise."""


@dataclass(frozen=True)
class Prepared:
    """Where the parts of a Rasa that is ready to start are."""

    environment: Path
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
            "OPENBLAS_NUM_THREADS": "1",
        }


def prepare(
    folder: Path, progress: Callable[[str], None], encoder: Path | None = None, *, show_training: bool = False
) -> Prepared:
    """Does whichever steps are missing or out of date. With none to do, it starts no process and uses no network."""
    cache = BuildCache(folder.resolve(), progress)
    try:
        # First, because it is the quickest to find that there is no network.
        fetched = fetched_encoder(folder, progress, encoder)
        environment = _environment(cache)
        model = _model(cache, environment, show_training)
        link_encoder(model, fetched)
        return Prepared(environment, model)
    except OSError as error:
        raise SetupError(
            f"Rasa could not be set up in {cache.root}: {error}. "
            "ASKWHY_HOME, or ASKWHY_RASA_HOME if it is set, must be writable, with 2 GB free."
        ) from None


def training_files(project: Path) -> dict[str, bytes]:
    """The content of each file that the model is trained from, by its path in the project."""
    paths = sorted(path.relative_to(project) for kind in ("yml", "py", "onnx") for path in project.rglob(f"*.{kind}"))
    return {path.as_posix(): (project / path).read_bytes() for path in paths if path.parts[0] not in NOT_TRAINED_ON}


def link_encoder(project: Path, encoder: Path) -> None:
    """Links the encoder into a Rasa project, where the parser looks for it."""
    link = project / "encoder"
    target = Path(os.path.relpath(encoder, project.resolve()))  # so that it survives a move of both
    if not (link.is_symlink() and link.readlink() == target):
        link.unlink(missing_ok=True)
        with suppress(FileExistsError):  # another start has just made it
            link.symlink_to(target)


def fetched_encoder(folder: Path, progress: Callable[[str], None], given: Path | None) -> Path:
    """The folder with the encoder's files, from the hub or from a folder that stands in for it."""
    cache = BuildCache(folder.resolve(), progress)
    advice = (
        f"Check the connection to huggingface.co, or set HF_ENDPOINT to a mirror. Or put {' and '.join(ENCODER_FILES)} "
        f"of {ENCODER} in a folder, and set ASKWHY_ENCODER to it."
    )

    def fetch(target: Path) -> None:
        if given:
            for name in ENCODER_FILES:
                if not (given / name).is_file():
                    raise SetupError(f"ASKWHY_ENCODER is {given}, which lacks {name} of {ENCODER}.")
                shutil.copyfile(given / name, target / name)
        else:
            progress("Downloading the language model (480 MB, once)")
            run_step(
                [sys.executable, "-P", RUNTIME / "download.py", ENCODER, ENCODER_REVISION, target, *ENCODER_FILES],
                target,
                {
                    "HF_HOME": str(target / ".cache"),
                    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
                    "HF_HUB_DISABLE_TELEMETRY": "1",
                },
                failure=f"The language model {ENCODER} could not be downloaded",
                advice=advice,
            )
        for name, digest in ENCODER_FILES.items():
            with (target / name).open("rb") as file:
                if not hashlib.file_digest(file, "sha256").hexdigest().startswith(digest):
                    raise SetupError(
                        f"{(given or target) / name} is not that of {ENCODER}, revision {ENCODER_REVISION}."
                    )

    return cache.get("encoder", ENCODER_FILES, "model.safetensors", fetch)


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


def _model(cache: BuildCache, environment: Path, show_training: bool) -> Path:
    sources = training_files(PROJECT)

    def train(folder: Path) -> None:
        cache.progress("Training the dialogue model (under a minute, once)")
        # Rasa trains on a copy: it may rewrite its configuration, and the package may be read-only.
        for name, content in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        rasa = Prepared(environment, folder)
        checks = () if show_training else ("--skip-validation",)  # nobody would see what they find
        run_step(
            rasa.python("-m", "rasa", "train", "--out", ".", "--fixed-model-name", "model", *checks),
            folder,
            rasa.variables(folder / "scratch"),
            failure="Training the dialogue model failed",
            advice=f"If you changed a file in {PROJECT}, correct it and start again.",
            show_output=show_training,
        )

    return cache.get("model", (environment.name, sources), "model.tar.gz", train)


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
