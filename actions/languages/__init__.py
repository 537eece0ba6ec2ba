"""The languages in `data/languages/`, and how each writes numbers, dates and lists."""
