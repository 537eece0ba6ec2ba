"""Scores the whole result of each message: its requests, and the state that it leaves."""
