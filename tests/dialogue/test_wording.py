"""Every template renders: the code names none that is missing, and gives each all that it reads."""

import ast
from fnmatch import filter as matching

from actions.replies.templates import ALWAYS_GIVEN, GIVEN_WITH_A_SYSTEM, templates_of, variables_in, wording_of
from tests.running import ROOT

FILES, TEMPLATES = wording_of("en"), templates_of("en")


def patterns(key):
    """What the first argument of a call can be, with a star for any part that is computed."""
    if isinstance(key, ast.IfExp):
        return patterns(key.body) + patterns(key.orelse)
    if isinstance(key, ast.JoinedStr):
        return ["".join(part.value if isinstance(part, ast.Constant) else "*" for part in key.values)]
    return [key.value] if isinstance(key, ast.Constant) and isinstance(key.value, str) else []


def uses():
    for path in [*(ROOT / "actions").rglob("*.py"), *(ROOT / "bot").rglob("*.py")]:
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = ast.unparse(call.func).rpartition(".")[2] if isinstance(call, ast.Call) and call.args else None
            for pattern in patterns(call.args[0]) if name in ("say", "add", "text", "render") else []:
                if pattern.partition(".")[0] in FILES and "." in pattern:
                    yield pattern, {keyword.arg for keyword in call.keywords}


def test_each_template_that_the_code_names_exists_and_is_given_its_variables():
    used = list(uses())
    assert len(used) > 150
    assert [pattern for pattern, _ in used if not matching(TEMPLATES, pattern)] == []
    lacking = {
        pattern: missing
        for pattern, given in used
        if pattern in TEMPLATES
        and None not in given
        and (missing := variables_in(TEMPLATES[pattern]) - {*given, *ALWAYS_GIVEN, *GIVEN_WITH_A_SYSTEM})
    }
    assert lacking == {}
