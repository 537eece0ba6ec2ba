"""IBEX: from a context to requirements, to technical options, and to the choice among their explanations."""
