version: "3.1"

stories:
  - story: a person asks why, then for a simpler answer, and then presses a button
    steps:
      - user: why was i @rejected
        intent: why
      - action: action_why
      - user: simpler please
        intent: simpler
      - action: action_simpler
      - intent: more_detail
      - action: action_more_detail
