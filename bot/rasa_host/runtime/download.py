"""Fetches files of a model from its hub: download.py REPOSITORY REVISION FOLDER FILE..."""

import sys

import httpx
from huggingface_hub import hf_hub_download, hf_hub_url


def main(repository: str, revision: str, folder: str, *files: str) -> None:
    try:
        # The hub's client retries at length, which helps a poor connection but only delays the news of none.
        httpx.head(hf_hub_url(repository, files[0], revision=revision), timeout=15)
        for file in files:
            hf_hub_download(repository, file, revision=revision, local_dir=folder)
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {' '.join(str(error).split())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
