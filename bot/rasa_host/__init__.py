"""Installs, trains and supervises Rasa, in a pinned environment of its own."""
