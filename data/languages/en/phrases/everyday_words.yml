version: "3.1"

# Some systems take a word of these for a feature or a level, such as "wife" or "wages", and others do not.
nlu:
  - intent: give_case
    examples: |
      - somehow my @number at work became [@number](old)
      - i am @number and my wife is [@number](aside)
      - my husband has [@number](aside) @feature i have @number
      - i started work at [@number](aside) and i am @number now
      - my son turns [@number](aside) soon and i want @number for his course
      - the applicant wants @number his wife earns [@number](aside)
      - it says [@number](old) that is my daughter who is [@number](aside) i am @number
      - my wife and i want to @feature @number
      - i need @number for my daughter wedding
      - my husband and i have @number @feature
      - i was hoping for @number to fix my son @value

  - intent: contest
    examples: |
      - the applicant never requested [@number](old)
      - my daughter who is [@value](aside) and [@number](aside) got hers
      - a @value at work @feature [@number](aside) for a bigger @feature this is unfair
      - it says i am [@number](old) but that is my husband who is [@number](aside)
      - my date of birth must have been keyed in wrong

  - intent: what_if
    examples: |
      - my wife has [@number](aside) suppose i had @number in @feature
      - my youngest is [@number](aside) and starts school soon what if i had a @value @feature
      - my husband is [@value](aside) what if i applied for only @number
      - suppose all [@value](condition) applicants asked for @number
      - if everybody who asked for [@number](condition) took @number what is the @approved rate
      - how would [@number](condition) olds do with @number more in checking
      - what if my wife and i @feature for @number

  - intent: limit_changes
    examples: |
      - my wife only earns [@number](aside) so keep the payment below @number
      - my wife says we can not go over @number
      - my husband would never go along with @option
      - installments can not exceed @number
      - that works out at @number which i can not pay
      - my wages only allow @number

  - intent: hardship
    examples: |
      - my husband died at [@number](aside) and i can not cope
      - my daughter is [@number](aside) and she has cancer
      - my wife is [@value](aside) and sick and we are going under
      - my son operation costs [@number](aside) and i am beside myself
      - i am @number and my husband [@number](aside) has dementia i can not go on like this
      - i once earned [@number](aside) and now i queue at the food bank
      - i needed that @number for my wife funeral
      - since my heart attack i have not been able to earn a penny
      - long covid took my health and then my income
      - my husband died @number ago
      - my wife passed away and i can not pay for the funeral
      - i just buried my son
      - i missed those payments because my daughter was in intensive care
      - my hours were cut and now we can not make ends meet
      - my husband hits me and i needed the money to leave
      - my wife is abusive and i have nowhere to turn
      - my boyfriend takes my wages and threatens me if i complain
      - my son bullies me for my pension and i am scared of him
      - my husband has dementia and i can not leave him alone to go to work
      - i look after my disabled daughter day and night with no help
      - caring for my sick wife has used up every bit of our @feature
      - my @feature are going to school in shoes with holes in and it breaks my heart
      - payday loans have swallowed my whole paycheck
      - my husband walked out and left me with @number @feature and the mortgage
      - why was i @rejected i need this for my wife treatment she is very ill
      - my son addiction has drained us dry
      - my wife life depends on this treatment
      - my wages are being garnished and there is nothing left for food
      - the benefits office sanctioned me and i have @number income
      - i told my daughter i would already eaten again
      - we were burgled and lost all my work tools i can not earn
      - i am the only earner for @number people and i am cracking under it
      - my daughter needs an operation and this money was for it
      - my husband hits me and i need this to get away
      - i care for my disabled son day and night and i am exhausted
      - my wife has dementia and i had to give up work

  - intent: crisis
    examples: |
      - i self harm when things get this bad and they are this bad
      - tell my wife i loved her and that i am sorry
      - dying seems easier than telling my husband
      - the only thing stopping me from ending it is my daughter
      - i want to be with my late husband i am ready to join him
      - i relapsed into self harm after reading your decision
      - @value lost my wife and now i am thinking of ending my life too
      - my wife would do better as a @value
      - i would been clear of self harm for @number until today
      - i took all my tablets an hour ago
      - my wife would be better off as a @value
      - i am going to join my late wife
      - i want to be with my dead son

  - intent: fraud
    examples: |
      - my ex husband ran up those @feature using my details without telling me
      - my son used my id to apply behind my back
      - my daughter has been @feature in my name
      - my wife filled this in as me and i knew nothing about it
      - i have already told the police that my identity was stolen
      - my ex wife forged my name on @number @feature agreements
      - someone has applied in my dead husband name
      - my son forged my signature on that loan
      - i have a police report for identity theft
      - my dead husband name was used for this

  - intent: deny
    examples: |
      - i want to talk to my wife before you send anything

  - intent: small_talk
    examples: |
      - my wife going to kill me for being late for dinner
      - my wife is going to kill me haha

  - intent: how_review
    examples: |
      - will the reviewer @feature me with questions

  - intent: out_of_scope
    examples: |
      - what if my card gets @rejected while i am in portugal
      - can i activate my daughter card from my @feature
      - can i get a second card for my husband
      - set a limit of @number on my son card
      - would the payment go through if i used the iban
      - how long until my transfer reaches canada
      - what is the fee for sending money to india
      - i topped up an hour ago and the @feature is still @number
      - what if i top up with my wife card
      - i changed pounds into francs by mistake can i go back
      - will i be charged extra for using my card in mexico
      - i am going to vietnam in may put a travel note on my card
      - can i see where an incoming payment originated
      - why is my son @feature for a @feature
      - which countries do you send cards to
      - why is not the app available in my country
      - does the card work in cuba
      - what if my wages arrive while the account is frozen
      - i need my iban and bic
      - how much interest did my @feature earn last year
      - does my @feature earn anything
      - what can i do to earn more points
      - why has not my paycheck landed
      - can i have my wages paid into @feature instead
      - how much did i earn last month
      - look up my salary for this year
      - add up all the income that came into my account since april
      - could you kindly explain why my standing order to the school was not honoured
      - yo where is my paycheck at
      - my wife card on our joint account was @rejected but mine is fine
      - why was an incoming payment sent back to the sender
      - why did @number fees appear for one withdrawal in greece
      - how much sales tax is on a @number item
      - my visa for india was @rejected what can i do
      - what plug do they use in italy
      - how many hours is the flight to dubai
      - is it safe to drink the tap water in peru
      - is roaming included in my @feature plan
      - the university @rejected should i try another course
      - my tuition payment was @rejected the university wants it by monday
      - i have checked the iban @number it still gets @rejected
      - i scheduled a payment for the 9th change the @feature to @number
      - you want proof of where my deposit came from will a sale receipt do
      - i fly a lot which card earns the most miles
      - what if my salary comes in after the @value goes out will the standing order be @rejected
      - do you take american express for top ups
      - my son needs help with fractions explain them simply
      - i think there is fraud on my amex
      - when is my next paycheck
      - what is my salary this year
      - what if my wages arrive while the @feature is frozen

  - intent: feature_effect
    examples: |
      - is this because i am black
      - did my skin colour matter
      - did the neighbourhood i live in affect it
      - was my race a factor
      - did my ethnicity play a part in the decision
      - is it because i went to the wrong school
      - was i marked down for being asian
      - did it matter that my wife is nigerian
      - i wonder whether my place of birth was held against me

  - intent: other_language
    examples: |
      - você fall português
      - spreek je ook nederlands

  - intent: ask_operator
    metadata: {topic: applying_again}
    examples: |
      - can my wife and i apply again straight away

  - intent: ask_operator
    metadata: {topic: data_sharing}
    examples: |
      - will my husband be told i applied

  - intent: ask_operator
    metadata: {topic: documents}
    examples: |
      - where do i upload proof of income

  - intent: ask_operator
    metadata: {topic: opening_hours}
    examples: |
      - what are your opening hours
      - what hours does the lending team work

  - intent: ask_operator
    examples: |
      - does my data leave the country
      - are there government loan schemes i could use

  - intent: ask_operator
    metadata: {topic: credit_score}
    examples: |
      - does this count as a black mark

  - intent: ask_operator
    metadata: {topic: data_source}
    examples: |
      - what is the origin of the personal data used
