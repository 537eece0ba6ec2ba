"""The Rasa components that take a masked message to its intent. They run in Rasa's environment."""
