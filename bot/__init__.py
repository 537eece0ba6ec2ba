"""The way in: the gateway, the widget, the command line, and the Rasa project."""
