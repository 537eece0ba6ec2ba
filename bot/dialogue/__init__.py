"""The Rasa project, and the pinned runtime in which it is trained and served."""
