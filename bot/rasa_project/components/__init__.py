"""The Rasa components that take a masked message to its label and its roles. They run in Rasa's environment."""
