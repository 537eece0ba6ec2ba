version: "3.1"

stories:
  - story: a request is sent after an aside
    steps:
      - user: i want a person to look at this
        intent: contest
      - action: action_contest
      - intent: contest
        entities: [awaiting: dispute]
      - slot_was_set: [awaiting: dispute]
      - action: action_add_to_dispute
      - intent: help
        entities: [awaiting: confirmation]
      - slot_was_set: [awaiting: confirmation]
      - action: action_help
      - intent: affirm
      - action: action_send_review

  - story: a yes to the dispute's question sends nothing, and a no at the confirmation cancels
    steps:
      - intent: affirm
        entities: [awaiting: dispute]
      - slot_was_set: [awaiting: dispute]
      - action: action_add_nothing
      - intent: deny
        entities: [awaiting: confirmation]
      - slot_was_set: [awaiting: confirmation]
      - action: action_cancel_review

  - story: distress is answered in the middle of the form
    steps:
      - intent: contest
        entities: [awaiting: confirmation]
      - slot_was_set: [awaiting: confirmation]
      - action: action_add_to_dispute
      - user: i want to end my life
        intent: crisis
      - action: action_comfort
      - user: someone stole my identity
        intent: fraud
      - action: action_comfort
