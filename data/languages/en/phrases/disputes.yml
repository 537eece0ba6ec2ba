version: "3.1"

# Model-written. Objections to what was just said, and corrections that give no value.
nlu:
  - intent: contest
    examples: |
      - that is wrong
      - this is wrong
      - that is just wrong
      - that is not right
      - that is not true
      - that is incorrect
      - that can not be right
      - but that is a mistake
      - that figure is wrong
      - my @feature are higher than that
      - my @feature is higher than that
      - my @feature is lower than that
      - my @feature is much more than you say
      - my @feature is actually less than this
      - i have more @feature than that
      - i have far more @feature than you have down
      - but her @feature is higher than what you show
      - actually the @feature is not that high
      - that is not my @feature
      - my real @feature is different
      - the @feature you have is out of date
      - you have my @feature too low
      - my @feature has changed since then
      - i believe this person should be @approved going by what you told me
      - from what you have said i think this person should be @rejected
      - based on your own explanation i believe the answer is wrong
      - going by what you just said i do not think this applicant is @approved
