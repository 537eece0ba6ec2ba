"""From requirements to an explanation: candidates are run, measured, chosen among and refined."""
