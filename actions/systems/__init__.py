"""Decision systems: their descriptions, tables, models and versions."""
