"""How conversations are named in Rasa's tracker."""

TURNS_A_SENDER = 8


def rasa_sender(conversation: str, turn: int) -> str:
    """Rasa replays a sender's whole history at every turn, so a conversation is a new sender every few turns."""
    return f"{conversation}-{turn // TURNS_A_SENDER}"
