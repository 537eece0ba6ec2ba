"""Decides what a message asks. It is pure: no model, store or Rasa is called, and no word of English is read."""
