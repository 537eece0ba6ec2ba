"""Secrets that open something. Only their hashes are stored."""

import hashlib
import secrets
from dataclasses import dataclass

TOKEN_LENGTH = 40


@dataclass(frozen=True)
class Digest:
    """Stands for a token that was presented earlier, and had to be stored until it could be used."""

    token_hash: str


def new_token() -> str:
    """160 bits in letters and digits, so that it survives any letter, command line and chat."""
    return secrets.token_hex(TOKEN_LENGTH // 2)


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
