"""What an operator's description says: its keys, terms, limits and translations, and the checks on them."""
