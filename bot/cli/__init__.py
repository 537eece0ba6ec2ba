"""The `askwhy` command."""
