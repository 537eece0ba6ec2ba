version: "3.1"

# Without any example, Rasa would leave the pipeline out of its model. The parser's own are in data/languages/.
nlu:
  - intent: why
    examples: |
      - why
      - why not
