"""The gateway's routes in this process, on an Askwhy without Rasa."""

from fastapi import APIRouter
from fastapi.testclient import TestClient

from bot.service import web_app
from bot.settings import Settings


def client_of(askwhy, **settings):
    app = web_app(askwhy.conversations, Settings(**settings), APIRouter())
    return TestClient(app, raise_server_exceptions=False)
