"""What is sent to a person, on any channel."""

from pydantic import BaseModel

from actions.replies.charts import Chart
from actions.requests.reading import Reading


class Button(BaseModel):
    """Pressing it is saying this intent with this reading. A client sees only its label, and an id."""

    label: str
    intent: str
    reading: Reading = Reading()


class Link(BaseModel):
    label: str
    url: str


class Message(BaseModel):
    text: str
    buttons: list[Button] = []
    chart: Chart | None = None
    link: Link | None = None
