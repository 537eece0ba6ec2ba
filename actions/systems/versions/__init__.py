"""A system's versions: preparing one, storing it, and looking back on earlier ones."""
