"""Figures on many cases at once. The chat and the audit both take theirs from here."""
