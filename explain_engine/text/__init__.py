"""Texts as rows: each word, or each part of an email, is a feature that a text has or lacks."""
