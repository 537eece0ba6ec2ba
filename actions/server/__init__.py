"""The action server: it runs the actions that Rasa calls."""
