from pathlib import Path

import pandas as pd
import pytest
from bot.understanding.reader import Reader

from actions.systems.description import Description
from actions.systems.terms import terms_of

ROOT = Path(__file__).parents[2]
DESCRIPTIONS = {
    "german_credit": ROOT / "data/german_credit/system.toml",
    "adult": ROOT / "data/adult/system.toml",
    "home_loan": Path(__file__).parent / "home_loan/home_loan.toml",
}


@pytest.fixture(scope="session")
def descriptions():
    return {name: Description.read(path) for name, path in DESCRIPTIONS.items()}


@pytest.fixture(scope="session")
def tables(descriptions):
    return {name: pd.read_csv(DESCRIPTIONS[name].parent / about.data) for name, about in descriptions.items()}


@pytest.fixture(scope="session")
def terms(descriptions, tables):
    return {
        name: terms_of(about, tables[name].drop(columns=[about.id, about.target, *about.ignore], errors="ignore"))
        for name, about in descriptions.items()
    }


@pytest.fixture(scope="session")
def readers(descriptions, terms):
    """By system, and under None for a conversation that has not chosen one."""
    systems = {name: [about.title, *about.words] for name, about in descriptions.items()}
    return {None: Reader(None, {}, systems)} | {
        name: Reader(about, terms[name], systems) for name, about in descriptions.items()
    }
