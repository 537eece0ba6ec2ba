version: "3.1"

# The gateway sends each request as an intent, with `awaiting` and `refinable` from Askwhy's own store.
stories:
  - story: a person asks why, for a simpler answer, and what to change
    steps:
      - user: why was i rejected
        intent: why
      - action: action_why
      - intent: simpler
        entities: [refinable: true]
      - slot_was_set: [refinable: true]
      - action: action_refine
      - user: what could i change
        intent: what_to_change
      - action: action_what_to_change
      - user: i can not do option 2
        intent: limit_changes
      - action: action_limit_changes

  - story: there is nothing to make simpler yet
    steps:
      - user: simpler please
        intent: simpler
      - action: action_explain_first

  - story: a yes counts only while a proposal waits for it
    steps:
      - intent: affirm
        entities: [awaiting: proposal]
      - slot_was_set: [awaiting: proposal]
      - action: action_accept_proposal
      - intent: affirm
        entities: [awaiting: nothing]
      - slot_was_set: [awaiting: nothing]
      - action: action_acknowledge
