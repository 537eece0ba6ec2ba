"""What the replies on the frozen loans come to.

The model approves once income - 2 × debt + age, plus 700 for some savings or 1,400 for plenty, reaches 2,056.
"""

WAYS = {"income": 3700, "debt": 150, "savings": "plenty"}
"""The least change of each feature that is enough by itself."""


def advised(reply):
    alternatives = reply["explanation"]["alternatives"]
    return {change["feature"]: change["needed"] for one in alternatives for change in one["changes"]}


def ways(*features):
    return {name: WAYS[name] for name in features}


def explained(reply):
    """The values that the explanation is about, and the decision on them."""
    return reply["explanation"]["options"]["point"], reply["explanation"]["decision"]


def request_for(home, system, case):
    queue = home.request("GET", "/api/reviews").json()["reviews"]
    (request,) = (one for one in queue if (one["system"], one["case"]) == (system, case))
    return request
