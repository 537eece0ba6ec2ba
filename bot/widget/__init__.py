"""The chat widget that one script tag embeds in any page, and the demo page that shows it."""
