version: "3.1"
intents: [help, greet]
actions: [action_help]
responses:
  utter_greet:
    - text: Hello.
