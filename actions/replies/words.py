"""Explanations of a text, with its words highlighted."""

from collections.abc import Mapping

from actions.replies.charts import Legend, TextPiece, ToneName, WordsChart
from actions.replies.message import Message
from actions.replies.reasons import bars_chart
from actions.replies.renderer import ReplyRenderer
from explain_engine import Counterfactuals, Importance, as_record, words


def words_message(importance: Importance, renderer: ReplyRenderer) -> Message:
    point = importance.options.point
    if not isinstance(point, Mapping):
        text = renderer.text("words.general", words=[renderer.label(word) for word in importance.features])
        return Message(text=text, chart=bars_chart(importance, renderer, renderer.text("reasons.general_title")))
    outcome = renderer.system.outcome(importance.decision)
    weights = {one.feature: one.weight for one in importance.contributions if one.weight}
    toward = [renderer.label(word) for word, weight in weights.items() if weight > 0]
    against = [renderer.label(word) for word, weight in weights.items() if weight < 0]
    text = renderer.text(
        "words.reasons",
        outcome=outcome,
        real=renderer.is_record(point),
        words=toward,
        others=against,
        left_out=sum(one.weight > 0 for one in importance.left_out),
    )
    sides = [
        (renderer.text(key, outcome=outcome), said) for key, said in (("words.toward", toward), ("words.away", against))
    ]
    favourable = renderer.system.is_favourable(importance.decision)
    chart = WordsChart(
        title=renderer.text("words.title"),
        legend=Legend(right=sides[0][0], left=sides[1][0]),
        alt=renderer.text("words.alt", sides=sides),
        words=_highlighted(renderer.system.text_of(point), weights, ("good", "bad") if favourable else ("bad", "good")),
    )
    return Message(text=text, chart=chart if weights else None)


def removal_message(advice: Counterfactuals, renderer: ReplyRenderer) -> Message:
    point = advice.options.point
    if advice.empty or not isinstance(point, Mapping):
        return Message(text=renderer.text("words.no_removal"))
    best, *others = [[renderer.label(change.feature) for change in one.changes] for one in advice.alternatives]
    text = renderer.text(
        "words.removal",
        words=best,
        others=others,
        favourable=renderer.system.is_favourable(advice.decision),
        outcome=renderer.system.outcome(advice.decision),
        turned=renderer.system.outcome(renderer.system.decide(as_record(advice.points[:1])).decision),
    )
    removed = [change.feature for change in advice.alternatives[0].changes]
    return Message(
        text=text, chart=text_chart(renderer.system.text_of(point), "words.removal_title", renderer, removed)
    )


def text_chart(text: str, title: str, renderer: ReplyRenderer, removed: list[str] | None = None) -> WordsChart:
    remove = renderer.text("words.remove")
    alt = renderer.text("words.alt", sides=[(remove, [renderer.label(word) for word in removed])]) if removed else text
    pieces = _highlighted(text, dict.fromkeys(removed or (), 1.0), ("neutral", "neutral"))
    return WordsChart(title=renderer.text(title), legend=Legend(right=remove, left=""), alt=alt, words=pieces)


def _highlighted(text: str, weights: Mapping[str, float], tones: tuple[ToneName, ToneName]) -> list[TextPiece]:
    """Cut the text into consecutive pieces with their weights. `tones` are for a weight above zero, and one below."""
    strongest = max(map(abs, weights.values()), default=1)
    lengths = {word.lower(): round(weight / strongest, 3) for word, weight in weights.items()}
    pieces, at = [], 0
    for key, start, end in words(text):
        if length := lengths.get(key):
            pieces += [(text[at:start], 0.0), (text[start:end], length)]
            at = end
    return [
        TextPiece(text=piece, length=length, tone=tones[length < 0] if length else "neutral")
        for piece, length in [*pieces, (text[at:], 0.0)]
        if piece
    ]
