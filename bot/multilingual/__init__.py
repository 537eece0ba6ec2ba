"""Labels messages in other languages than English, with a model that is fetched when it is first needed."""
