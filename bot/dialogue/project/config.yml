recipe: default.v1
assistant_id: askwhy
language: en

pipeline:
  - name: featurizers.MiniLMFeaturizer
    scale: 5
    stand_ins:
      "@feature": income
      "@value": married
      "@number": "5000"
      "@approved": approved
      "@rejected": rejected
      "@case": application 12
      "@system": census
      "@nothing": "?"
  - name: featurizers.NgramFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 5
    min_df: 2
    scale: 3
  - name: featurizers.NgramFeaturizer
    analyzer: word
    max_ngram: 2
    scale: 3
  - name: LogisticRegressionClassifier
    max_iter: 100
    tol: 0.01
  - name: FallbackClassifier
    threshold: 0.3
    ambiguity_threshold: 0.05

policies:
  - name: RulePolicy
    enable_fallback_prediction: false
