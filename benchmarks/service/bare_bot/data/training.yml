version: "3.1"
nlu:
  - intent: help
    examples: |
      - what can you do?
      - help
      - what do you do
  - intent: greet
    examples: |
      - hello
      - hello there
      - good morning
rules:
  - rule: help
    steps: [intent: help, action: action_help]
  - rule: greet
    steps: [intent: greet, action: utter_greet]
