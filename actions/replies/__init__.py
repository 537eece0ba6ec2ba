"""Replies in words and charts. The sentences are templates, in wording/."""
