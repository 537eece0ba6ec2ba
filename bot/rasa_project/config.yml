recipe: default.v1
assistant_id: askwhy
language: en

# The featurizers' weights add up to 1.
pipeline:
  - name: components.featurizers.MiniLMFeaturizer
    weight: 0.64
  - name: components.featurizers.NgramFeaturizer
    weight: 0.18
    analyzer: char_wb
    lengths: [2, 5]
    min_df: 2
    idf: true
  - name: components.featurizers.NgramFeaturizer
    weight: 0.18
    analyzer: word
    lengths: [1, 2]
    min_df: 1
    idf: false  # the commonest words, such as "why" and "if", tell most
  - name: components.classifier.KernelClassifier
    offset: 0.5
    ridge: 0.1
    balance: 0.1  # 0 favours the intents that have most phrases
    sharpness: 12  # turns scores into confidences; fitted on phrases that were held back
  - name: components.roles.RoleTagger
    intents: [give_case, what_if, limit_changes, contest]
    strength: 3
    others: >-
      aunt boss boyfriend brother buddy colleague cousin coworker dad daughter ex father flatmate friend girlfriend
      grandfather grandma grandmother grandpa housemate landlady landlord mate mom mother mum neighbor neighbour nephew
      niece pal parent relative roommate sister somebody someone son uncle workmate bloke acquaintance
  - name: components.answers.AnswerMatcher
    others: [out_of_scope, what_next, how_review, who_decided, how_erasure, help]  # their phrases have no topic
    strength: 30
    topic_share: 0.5  # how far the same topic takes a cosine toward 1

policies:
  - name: RulePolicy
    enable_fallback_prediction: false
