"""Joins the widget's sources into the files that a browser asks for, so that there is no build step."""

import json
from functools import cache
from importlib.resources import files

# The scripts share one scope, in this order, and each may use the names of those before it.
_SCRIPTS = (
    "dom",
    "text",
    "charts/tone",
    "charts/bars",
    "charts/changes",
    "charts/rule",
    "charts/tree",
    "charts/curves",
    "charts/table",
    "charts/words",
    "charts/figure",
    "api",
    "conversation",
    "transcript",
    "in_force",
    "composer",
    "chat",
    "brand",
    "frame",
    "embed",
)
_STYLES = ("colours", "frame", "chat", "charts", "tree")
_PAGES = {"demo": "/", "case": "/case", "review": "/review"}


@cache
def widget_script(entry: str) -> str:
    """The whole of /widget.js. `entry` is the statement that runs last, with every part in scope."""
    css = "\n".join(_read(f"styles/{name}.css") for name in _STYLES)
    return _scoped(f"const STYLES = {json.dumps(css)};", *(_read(f"scripts/{name}.js") for name in _SCRIPTS), entry)


def widget_for(name: str, colour: str) -> str:
    """With the operator's name and colour, for a tag that sets none."""
    return widget_script(f"embed(document.currentScript, {json.dumps({'name': name, 'colour': colour})});")


def page_files() -> dict[str, tuple[str, str]]:
    """The pages' content and media type, by URL path. They expect /widget.js and /api/ beside them."""
    served: dict[str, tuple[str, str]] = {}
    for name, path in _PAGES.items():
        script = _scoped(_read("scripts/dom.js"), _read("scripts/api.js"), _read(f"pages/{name}.js"))
        served |= {
            path: (_read(f"pages/{name}.html"), "text/html"),
            f"/{name}.css": (
                "".join(map(_read, ("styles/colours.css", "pages/page.css", f"pages/{name}.css"))),
                "text/css",
            ),
            f"/{name}.js": (script, "text/javascript"),
        }
    return served


def _scoped(*parts: str) -> str:
    return "\n".join(["(() => {", '"use strict";', *parts, "})();", ""])


def _read(path: str) -> str:
    return files("bot.widget").joinpath(path).read_text(encoding="utf-8")
