"""Rasa's custom actions: they fill the context, call the engine, store the result and word the reply."""
