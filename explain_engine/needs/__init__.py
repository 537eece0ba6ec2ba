"""IBEX's three levels of a question: context, requirements and options, and Table 1 between the first two."""
