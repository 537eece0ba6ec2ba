recipe: default.v1
assistant_id: askwhy
language: en

pipeline:
  - name: components.parser.Parser

policies:
  - name: RulePolicy
    enable_fallback_prediction: false
