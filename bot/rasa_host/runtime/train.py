"""Trains the Rasa project in the working directory. It runs in Rasa's environment."""

import logging
import sys
from pathlib import Path

import rasa


def main() -> None:
    sys.path.insert(0, str(Path.cwd()))  # the project's own components
    logging.basicConfig(level=logging.INFO, force=True)
    result = rasa.train("domain.yml", "config.yml", "data", output=".", fixed_model_name="model")
    sys.exit(result.code if result.model else 1)


if __name__ == "__main__":
    main()
