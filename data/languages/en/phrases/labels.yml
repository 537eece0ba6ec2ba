version: "3.1"

# Model-written. People type what a button says, or nearly that.
nlu:
  - intent: decision
    examples: |
      - what was decided
      - what has been decided
      - what was decided in the end

  - intent: how_it_works
    examples: |
      - how does it decide in general

  - intent: feature_effect
    examples: |
      - did one detail matter

  - intent: what_if
    examples: |
      - what if something were different

  - intent: limit_changes
    examples: |
      - there is something i can not change

  - intent: compare
    examples: |
      - compare with similar cases

  - intent: ask_data
    examples: |
      - figures on other people

  - intent: give_case
    examples: |
      - enter my own details

  - intent: define
    examples: |
      - what does a word mean

  - intent: contest
    examples: |
      - ask for a person

  - intent: in_writing
    examples: |
      - have it in writing

  - intent: skip
    examples: |
      - nothing to add
      - nothing more to add
      - no nothing else to add

  - intent: affirm
    examples: |
      - please send it
      - yes send the request

  - intent: other_format
    examples: |
      - i want it written as a rule
      - could it be written as if and then
      - write it out as a list of conditions instead
