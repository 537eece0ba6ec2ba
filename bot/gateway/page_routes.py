"""The widget's script, and the pages: the demonstration, a link's page and the reviewer's."""

from fastapi import APIRouter, Request, Response

from bot.settings import Settings
from bot.widget.assets import page_files, widget_for


def page_routes(settings: Settings) -> APIRouter:
    router = APIRouter()
    files = page_files() | {"/widget.js": (widget_for(settings.name, settings.colour), "text/javascript")}
    framed_by = " ".join(["'self'", *settings.origins])
    headers = {
        "Content-Security-Policy": f"default-src 'self'; img-src 'self' data:; frame-ancestors {framed_by}",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }

    async def file(request: Request) -> Response:
        content, media_type = files[request.scope["route"].path]
        return Response(content, media_type=media_type, headers=headers)

    for path in files:
        router.get(path)(file)
    return router
