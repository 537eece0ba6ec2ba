version: "3.1"

# Model-written. Questions to a system that decides on texts, whose words are no placeholders.
nlu:
  - intent: what_to_change
    examples: |
      - which words should i remove
      - what words do i have to take out
      - what is the fewest words to remove
      - fewest words to delete so it gets through
      - which words would i need to drop
      - what should i delete from the message
      - how can i reword it so it is not @rejected
      - how do i get it past the filter
      - what do i remove to get it @approved
      - which words to leave out
      - what would make this message get through

  - intent: why
    examples: |
      - which words mattered
      - which words made it @rejected
      - what words triggered the filter
      - highlight the words that counted
      - show me the words that mattered most
      - why is this message @rejected
      - why did my text get @rejected
      - which words were the problem

  - intent: feature_effect
    examples: |
      - did the word prize matter
      - was it because of the word free
      - does the word urgent count against it
      - what about the word cash
      - how much did the word call count
      - is the word win a problem
      - and the word offer

  - intent: what_if
    examples: |
      - what if i removed the word free
      - what if i take out the word prize
      - without the word urgent would it get through
      - what happens if i delete cash and win
      - would it still be @rejected without offer
      - what if i left out claim
      - what if i delete ringtones
      - what if i lose the word urgent
      - minus prize
      - without winner
      - lose guaranteed as well
      - drop urgent too
      - take out claim also
      - and ditch txt
      - cut winner as well
      - what if i delete voucher and bonus
      - suppose i scrap tickets
      - get rid of mobile too
      - what if i leave off offer

  - intent: limit_changes
    examples: |
      - i can not remove that
      - i can not remove the word free
      - i need to keep the word offer
      - that word has to stay
      - do not remove prize
      - i have to keep those words

  - intent: give_case
    examples: |
      - check another message
      - i want to paste a message
      - let me try another text
      - can i test my own message
      - try a different message

  - intent: show_case
    examples: |
      - show the message
      - what did the text say
      - show me the message again
