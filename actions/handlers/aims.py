"""Takes the grade or the figure that a person wants advice to aim at."""

from actions.dialogue.aims import missed_grade, target_of
from actions.dialogue.turn import Turn


def take_aim(turn: Turn) -> None:
    """An aim lasts through limits and follow-ups, until the person names another or plainly asks what to change."""
    request, system, discussed = turn.request, turn.system, turn.state.discussed
    asked = request.choices.get("aim")
    if asked is None:
        is_plain = request.intent == "what_to_change" and not (request.features or request.limits or request.variant)
        discussed.aim = None if is_plain else discussed.aim
        return
    discussed.aim = None if target_of(system, turn.point, asked) is None else asked
    own = system.decide(turn.point)
    if discussed.aim is not None or own.favourable:
        return
    if system.price and isinstance(asked, str):
        turn.say("price.not_a_figure", words=asked)
    elif system.price:
        turn.say("price.already", figure=system.price.show(own.decision), aim=system.price.show(asked))
    elif asked not in map(str, system.outcomes):
        grades = list(map(system.outcome, system.grades or system.outcomes))
        turn.say("grades.unknown", words=asked, grades=grades, best=system.grades and grades[0])
        discussed.aim = str(system.grades[0]) if system.grades else None  # people have many words for the best
    elif system.grades or asked == str(own.decision):
        turn.say("grades.reached", outcome=system.outcome(own.decision), aim=system.outcome(asked))
    else:
        turn.say("grades.unordered", aim=system.outcome(asked))


def goal(turn: Turn) -> str:
    """Word what advice aims at, in the place of the favourable outcome."""
    system, aim = turn.system, turn.state.discussed.aim
    target = target_of(system, turn.point, aim)
    if system.price:
        return turn.renderer.text("price.goal", aim=target and system.price.show(system.price.aim_in(target)))
    nearest = missed_grade(system, turn.point, aim) if system.grades else None
    return system.outcome(system.favourable if nearest is None else nearest)
