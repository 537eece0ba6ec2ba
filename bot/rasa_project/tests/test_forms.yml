version: "3.1"

stories:
  - story: the six questions are answered, skipped, asked again and left
    steps:
      - intent: set_context
        entities: [awaiting: context]
      - slot_was_set: [awaiting: context]
      - action: action_answer_context
      - intent: skip
      - action: action_skip_context
      - intent: unclear
      - action: action_repeat_context
      - intent: how_it_works
      - action: action_how_it_works

  - story: a case's details are given one by one
    steps:
      - intent: give_case
      - action: action_give_case
      - intent: give_case
        entities: [awaiting: detail]
      - slot_was_set: [awaiting: detail]
      - action: action_take_detail
      - intent: unclear
      - action: action_repeat_detail
      - intent: skip
      - action: action_skip_detail
