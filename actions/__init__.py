"""The application between the engine and the servers: decision systems, the dialogue, its replies, and the store.

Rasa calls it as custom actions, through `server/`. Commands and notices use it without Rasa.
"""
