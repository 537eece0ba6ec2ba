version: "3.1"

# `open` begins a conversation and `ping` checks readiness. They have no phrases: only the gateway sends them.
intents:
  - open
  - decision
  - why
  - how_it_works
  - feature_effect
  - what_if
  - what_to_change
  - limit_changes
  - compare
  - ask_data
  - give_case
  - show_case
  - define
  - how_reliable
  - simpler
  - more_detail
  - more_general
  - more_realistic
  - other_format
  - set_context
  - show_requirements
  - set_requirements
  - go_back
  - start_over
  - contest
  - in_writing
  - help
  - small_talk
  - affirm
  - deny
  - skip
  - out_of_scope
  - unclear
  - ping

# The actions fill the slots from Askwhy's own store. They hold ids, and none of a person's values.
slots:
  system: {type: any, influence_conversation: false, mappings: [type: custom]}
  focus: {type: any, influence_conversation: false, mappings: [type: custom]}
  case: {type: any, influence_conversation: false, mappings: [type: custom]}
  profile: {type: any, influence_conversation: false, mappings: [type: custom]}
  objective: {type: any, influence_conversation: false, mappings: [type: custom]}
  actionable: {type: any, influence_conversation: false, mappings: [type: custom]}
  details: {type: any, influence_conversation: false, mappings: [type: custom]}
  dispute: {type: any, influence_conversation: false, mappings: [type: custom]}
  confirmation: {type: any, influence_conversation: false, mappings: [type: custom]}
  explanation: {type: any, influence_conversation: false, mappings: [type: custom]}

forms:
  context_form:
    required_slots: [system, focus, case, profile, objective, actionable]
  details_form:
    required_slots: [details]
  review_form:
    required_slots: [dispute, confirmation]

responses:
  utter_pong:
    - text: pong

actions:
  - action_open
  - action_decision
  - action_why
  - action_how_it_works
  - action_feature_effect
  - action_what_if
  - action_what_to_change
  - action_limit_changes
  - action_compare
  - action_ask_data
  - action_give_case
  - action_show_case
  - action_define
  - action_how_reliable
  - action_simpler
  - action_more_detail
  - action_more_general
  - action_more_realistic
  - action_other_format
  - action_set_context
  - action_show_requirements
  - action_set_requirements
  - action_go_back
  - action_start_over
  - action_contest
  - action_in_writing
  - action_help
  - action_small_talk
  - action_affirm
  - action_deny
  - action_skip
  - action_out_of_scope
  - action_unclear
  - action_ask_system
  - action_ask_focus
  - action_ask_case
  - action_ask_profile
  - action_ask_objective
  - action_ask_actionable
  - action_ask_details
  - action_ask_dispute
  - action_ask_confirmation
  - validate_context_form
  - validate_review_form
  - validate_details_form
  - action_finish_context_form
  - action_finish_details_form
  - action_finish_review_form

session_config:
  session_expiration_time: 0
  carry_over_slots_to_new_session: true
