"""From a request to its handler, by way of the checks and forms that come first."""
