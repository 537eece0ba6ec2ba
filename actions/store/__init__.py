"""Conversations and explanations in SQL."""
