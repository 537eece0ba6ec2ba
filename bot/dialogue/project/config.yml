recipe: default.v1
assistant_id: askwhy
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: featurizers.MiniLMFeaturizer
    scale: 8
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: LogisticRegressionClassifier
    max_iter: 300
  - name: FallbackClassifier
    threshold: 0.3
    ambiguity_threshold: 0.05

policies:
  - name: RulePolicy
    core_fallback_action_name: action_unclear
