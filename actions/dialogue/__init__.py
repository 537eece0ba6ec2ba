"""A conversation's state, and the turn that is being answered."""
