"""Fetches files of a model from its hub: download.py REPOSITORY REVISION FOLDER FILE..."""

import sys

from huggingface_hub import hf_hub_download


def main(repository: str, revision: str, folder: str, *files: str) -> None:
    try:
        for file in files:
            # Unforced, the client would try for minutes to reach a hub that is not there, before it says so.
            hf_hub_download(repository, file, revision=revision, local_dir=folder, force_download=True)
    except Exception as error:
        cause = error.__cause__ or error
        sys.exit(f"{type(cause).__name__}: {' '.join(str(cause).split())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
