"""Ties the spans that the parser finds to a system's features, levels, amounts and cases. It knows no language."""
