"""The TOML file in which an operator describes a decision system."""

import json
import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from actions.systems.errors import DescriptionError


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class OutcomeDescription(Section):
    label: str | None = None
    """Completes "the application was …"."""
    favourable: bool = False
    words: list[str] = []


class FeatureDescription(Section):
    label: str | None = None
    """Completes "your …"."""
    about: str = ""
    words: list[str] = []
    unit: str = ""
    protected: bool = False
    levels: list[str] = []
    """Given only where the order means something."""
    level_labels: dict[str, str] = {}
    level_words: dict[str, list[str]] = {}
    change: Literal["any", "up", "down", "never"] = "never"
    range: tuple[float, float] | None = None
    step: float | None = Field(default=None, gt=0)
    never_advise: list[str] = []


class RuleDescription(Section):
    """A limit on advice that spans features, such as "amount / duration" may only go down."""

    label: str
    expression: str
    change: Literal["up", "down", "never"]


class Description(Section):
    name: str = Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")
    title: str
    about: str = ""
    credit: str = ""
    words: list[str] = []
    subject: str = "application"
    """What one case is called."""
    people: str = "applicants"
    """What the people in the table are called."""
    data: str
    model: str
    """A joblib file, or a recipe: a Python file with `unseen(table)` and `train(features, outcomes)`."""
    id: str | None = None
    """The column that names a case. Without one, cases are numbered from 1."""
    text: str | None = None
    """The one column of a system that decides on texts."""
    target: str | None = None
    unseen: bool | str = False
    """The rows that the model was not trained on: all, none, or an expression such as "split == 'test'"."""
    ignore: list[str] = []
    """Columns that the model does not take."""
    example: str | None = None
    """The case on which the demo page opens."""
    public: bool = False
    contact: str = ""
    outcomes: dict[str, OutcomeDescription] = {}
    features: dict[str, FeatureDescription] = {}
    rules: list[RuleDescription] = []

    @classmethod
    def read(cls, path: Path) -> "Description":
        """An operator's TOML file, or the JSON copy that is kept of it once it is added."""
        parse = json.loads if path.suffix == ".json" else tomllib.loads
        try:
            return cls.model_validate(parse(path.read_text(encoding="utf-8-sig")))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors())
            raise DescriptionError(f"{path.name}: {' '.join(faults)}") from None
        except (OSError, ValueError) as error:
            raise DescriptionError(f"{path.name} cannot be read as TOML in UTF-8: {error}") from None
