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
    "composer",
    "chat",
    "brand",
    "frame",
    "embed",
)
_STYLES = ("frame", "chat", "charts", "tree")


@cache
def widget_script(entry: str = "embed(document.currentScript);") -> str:
    """The whole of /widget.js. `entry` is the statement that runs last, with every part in scope."""
    css = "\n".join(_read(f"styles/{name}.css") for name in _STYLES)
    return _scoped(f"const STYLES = {json.dumps(css)};", *(_read(f"scripts/{name}.js") for name in _SCRIPTS), entry)


def demo_files() -> dict[str, tuple[str, str]]:
    """The demo page's content and media type, by URL path. It expects /widget.js and /api/ beside it."""
    script = _scoped(_read("scripts/dom.js"), _read("scripts/api.js"), _read("demo/demo.js"))
    return {
        "/": (_read("demo/index.html"), "text/html"),
        "/demo.css": (_read("demo/demo.css"), "text/css"),
        "/demo.js": (script, "text/javascript"),
    }


def _scoped(*parts: str) -> str:
    return "\n".join(["(() => {", '"use strict";', *parts, "})();", ""])


def _read(path: str) -> str:
    return files("bot.widget").joinpath(path).read_text(encoding="utf-8")
