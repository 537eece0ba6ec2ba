version: "3.1"

# An action starts a form when its question lacks something. A form gives way to any other question.
rules:
  - rule: open
    steps: [intent: open, action: action_open]
  - rule: decision
    steps: [intent: decision, action: action_decision]
  - rule: why
    steps: [intent: why, action: action_why]
  - rule: how_it_works
    steps: [intent: how_it_works, action: action_how_it_works]
  - rule: feature_effect
    steps: [intent: feature_effect, action: action_feature_effect]
  - rule: what_if
    steps: [intent: what_if, action: action_what_if]
  - rule: what_to_change
    steps: [intent: what_to_change, action: action_what_to_change]
  - rule: limit_changes
    steps: [intent: limit_changes, action: action_limit_changes]
  - rule: compare
    steps: [intent: compare, action: action_compare]
  - rule: ask_data
    steps: [intent: ask_data, action: action_ask_data]
  - rule: give_case
    steps: [intent: give_case, action: action_give_case]
  - rule: show_case
    steps: [intent: show_case, action: action_show_case]
  - rule: define
    steps: [intent: define, action: action_define]
  - rule: how_reliable
    steps: [intent: how_reliable, action: action_how_reliable]
  - rule: simpler
    steps: [intent: simpler, action: action_simpler]
  - rule: more_detail
    steps: [intent: more_detail, action: action_more_detail]
  - rule: more_general
    steps: [intent: more_general, action: action_more_general]
  - rule: more_realistic
    steps: [intent: more_realistic, action: action_more_realistic]
  - rule: other_format
    steps: [intent: other_format, action: action_other_format]
  - rule: set_context
    steps: [intent: set_context, action: action_set_context]
  - rule: show_requirements
    steps: [intent: show_requirements, action: action_show_requirements]
  - rule: set_requirements
    steps: [intent: set_requirements, action: action_set_requirements]
  - rule: go_back
    steps: [intent: go_back, action: action_go_back]
  - rule: start_over
    steps: [intent: start_over, action: action_start_over]
  - rule: contest
    steps: [intent: contest, action: action_contest]
  - rule: in_writing
    steps: [intent: in_writing, action: action_in_writing]
  - rule: help
    steps: [intent: help, action: action_help]
  - rule: small_talk
    steps: [intent: small_talk, action: action_small_talk]
  - rule: affirm
    steps: [intent: affirm, action: action_affirm]
  - rule: deny
    steps: [intent: deny, action: action_deny]
  - rule: skip
    steps: [intent: skip, action: action_skip]
  - rule: out_of_scope
    steps: [intent: out_of_scope, action: action_out_of_scope]
  - rule: unclear
    steps: [intent: unclear, action: action_unclear]
  - rule: nothing is sure
    steps: [intent: nlu_fallback, action: action_unclear]
  - rule: ping
    steps: [intent: ping, action: utter_pong]

  - rule: the context form is complete
    condition:
      - active_loop: context_form
    steps:
      - action: context_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_finish_context_form

  - rule: the details form is complete
    condition:
      - active_loop: details_form
    steps:
      - action: details_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_finish_details_form

  - rule: the review form is complete
    condition:
      - active_loop: review_form
    steps:
      - action: review_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_finish_review_form
