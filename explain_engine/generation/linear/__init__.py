"""Linear models of the score around one point."""
