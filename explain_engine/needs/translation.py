"""From a context to requirements, by a table that can be replaced."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from explain_engine.errors import ExplainError, check_choice
from explain_engine.needs.context import OBJECTIVES, PROFILES, Context
from explain_engine.needs.requirements import ELEMENTS, Requirement, Requirements

PAPERS_TABLE = Path(__file__).with_name("table.toml")
GLOBAL_FORMATS = ("tree", "dependence")


@dataclass(frozen=True)
class Table:
    columns: dict[tuple[str, str], Requirements]
    defaults: dict[str, str]

    @classmethod
    def read(cls, path: Path) -> "Table":
        try:
            return cls._of(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except UnicodeError:
            raise ExplainError(f"The table {path.name} is in another encoding. Save it as UTF-8.") from None
        except (OSError, ValueError, AttributeError) as error:
            raise ExplainError(f"The table {path.name} cannot be used: {error}") from error

    @classmethod
    def _of(cls, profiles: dict[str, dict[str, dict[str, object]]]) -> "Table":
        table = cls({}, {})
        for profile, objectives in profiles.items():
            check_choice("profile", profile, PROFILES)
            for objective, column in objectives.items():
                check_choice("objective", objective, OBJECTIVES)
                for key in column:
                    check_choice("key", key, [*ELEMENTS, "priorities", "default"])
                if column.pop("default", False):
                    table.defaults[profile] = objective
                table.columns[profile, objective] = Requirements(**column)  # type: ignore[arg-type]
        if lacking := [profile for profile in PROFILES if profile not in table.defaults]:
            raise ExplainError(f"{lacking[0]} needs one objective with `default = true`.")
        return table

    def translate(self, context: Context) -> tuple[Requirements, dict[str, str]]:
        """The requirements, and notes on what had to be assumed."""
        notes = {}
        profile = context.profile or "lay_user"
        objective = context.objective or self.defaults[profile]
        if (profile, objective) not in self.columns:
            default = self.defaults[profile]
            notes["default_objective"] = f"The table has no {objective!r} for {profile}, so {default!r} was used."
            objective = default
        column = replace(self.columns[profile, objective], actionable=context.actionable)
        if context.focus != "global" and context.point is not None:
            return replace(column, point=context.point), notes
        if context.focus == "local":
            notes["no_point"] = "No point was given, so the explanation is global."
        formats = tuple(name for name in column["format"].values if name in GLOBAL_FORMATS)
        wanted = Requirement(formats, column["format"].hard) if formats else Requirement(GLOBAL_FORMATS)
        return replace(column, format=wanted, generality=None), notes
