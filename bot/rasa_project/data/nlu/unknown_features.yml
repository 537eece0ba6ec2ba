# Features that the chosen system lacks, which therefore stay unmasked. Model-written, in the form that the reader masks to.
version: "3.1"

nlu:
  - intent: feature_effect
    examples: |
      - does my star sign matter
      - does my religion count
      - did my postcode affect the decision
      - is my height a factor
      - was it because of my name
      - is it because of my accent
      - do you look at my social media
      - does my income matter
      - is my salary too low
      - what about my income
      - did my credit score hurt me
      - how important is age
      - does gender play a role
      - is my criminal record taken into account
      - what about my pension
      - was i @rejected because of my disability
      - does my driving record affect the premium
      - does work experience count
      - did the word free matter
      - does the length of the message matter
      - is it because i am too old
      - does employment matter
      - is job stability a factor
      - does the interest rate affect the decision
      - what about their debts
      - what about savings
      - is the value of the house considered
      - does a deposit matter
      - how important is the down payment
      - does age come into it
      - is the debt to income ratio too high
      - do you consider monthly expenses
      - did you look at their assets
      - does race affect the decision
      - is nationality a factor
      - how does collateral affect @approved
      - why does my zip code matter
      - is their spending taken into account
      - does health play a role in @approved
      - are missed payments a problem
      - why would that matter so much
      - how important is that
      - does that matter
      - is that a big factor
      - did that count against me
      - how much did that affect the result
      - is that good or bad
      - is that a problem
      - does it make any difference
      - does the word prize matter
      - did the word call count against it
      - is it because of the word win
      - how much did the word urgent count
      - is the word claim a problem
      - why does the word now matter
      - was it the link
      - did the phone number matter
      - does free matter
      - what about prize

  - intent: what_if
    examples: |
      - what if i earned more
      - what if my income was @number
      - what if i had a higher salary
      - what if i got a raise
      - what if i paid a deposit
      - what if i moved house
      - what if i paid off my debts
      - what if i got married
      - what if i had more experience
      - what if i applied next year
      - what if i asked for less
      - would i be @approved if i earned @number
      - what if i quit smoking
      - what if my wife applied with me
      - if i got a second job would that help
      - what if i removed the link
      - what if the loan was smaller
      - what if they had savings
      - what if he had a stable job
      - what if she put down a bigger deposit
      - what if the interest rate was lower
      - what if they were older
      - what if he lost his job
      - what if they had a guarantor
      - would collateral help them get @approved
      - would it help if they paid off their debts
      - if she earned more would she be @approved
      - what if they earned less
      - would a pay rise change the decision
      - what if they borrowed less
      - what if i removed the word prize
      - what if i took out the word free
      - what if i left out win
      - what if i deleted that word
      - what if it did not say urgent
      - without the word call
      - and without cash
      - remove the word claim
      - try it without the link
      - would it get through without the word free
      - if i drop the word offer is it still @rejected

  - intent: limit_changes
    examples: |
      - i can not earn more
      - i can not move house
      - i can not change my salary
      - i can not go back to school
      - i can not save any more
      - i do not want to move
      - i can not get anyone to sign for me
      - i can not pay more each month
      - i can not remove that word
      - i need to keep the word free
      - the word call has to stay
      - do not remove the word prize
      - keep the link
      - i can not take that out

  - intent: what_to_change
    examples: |
      - how much would i need to earn
      - how much more should i save
      - what income would be enough
      - how big a deposit do i need
      - what should i take out of the message
      - what words do i need to delete
      - how should i reword it to get through
      - how can i get my message past the filter

  - intent: show_case
    examples: |
      - how old is she
      - how old is the applicant
      - where does he live
      - what is my income
      - what is their job
      - what does he do for a living
      - what is her credit score
      - do they have any debts
      - how old are they
      - what is the loan for
      - does the applicant have savings
      - what is the interest rate on this loan
      - show me the original message

  - intent: give_case
    examples: |
      - i earn @number
      - i earn @number and have @number children
      - i am a nurse with @number kids and i want to borrow @number
      - i want to try a different text
      - let me paste a message

  - intent: define
    examples: |
      - what is a credit score
      - what does collateral mean
      - what is an instalment

  - intent: why
    examples: |
      - why was my text marked as @rejected
      - why was this email @rejected
      - which words mattered most
      - which words triggered it
      - what in the text caused this
      - what part of the message looks suspicious
      - what gave it away

  - intent: decision
    examples: |
      - is this message @rejected
      - is this text @rejected
      - would this email get through
      - will my message be @rejected

  - intent: how_it_works
    examples: |
      - which words does the filter look for
      - what words usually mean @rejected
      - how does the filter work
