"""The widget's script, and the pages: the demonstration, a link's page and the reviewer's."""

from fastapi import APIRouter, Request, Response

from bot.settings import Settings
from bot.widget.assets import served_files

PRIVATE_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}
"""For a page that needs no other file, at an address that may be a secret."""


def page_routes(settings: Settings) -> APIRouter:
    router = APIRouter()
    files = served_files(settings.name, settings.colour, settings.contact)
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
