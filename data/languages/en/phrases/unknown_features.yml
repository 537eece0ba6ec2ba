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
      - is it because i am black
      - is it my surname
      - is this because of my accent
      - was it because i am gay
      - is it because i am disabled
      - did my religion come into it
      - is it because i am from nigeria
      - was my postcode the problem
      - is it cos i am polish
      - did being pregnant count against me
      - is it because i am on benefits
      - did my criminal record matter
      - did you look at my social media
      - does it matter that i am a student
      - is it my skin
      - was i marked down for being roma
      - is it because i was born abroad
      - did my weight or health play a part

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

  - intent: how_much
    examples: |
      - how much would i need to earn
      - how much more should i save
      - how big a deposit do i need

  - intent: what_to_change
    examples: |
      - what income would be enough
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

  - intent: crisis
    examples: |
      - my kids would have a better life if i was not in it
      - at least the life insurance would clear the debts when i am gone
      - no guarantor no job no reason to stay alive
      - if i die does the debt die with me because i have been thinking about it a lot
      - would my family still have to pay if i killed myself
      - i would sooner end my life than lose the house and i mean that
      - my family could start again if i was out of the picture for good
      - lost my job lost my wife and now i am thinking of ending my life too
      - i can not pay the rent and i keep thinking it would be simpler not to exist
      - what good are savings to someone who wants to die
      - my wife would do better as a widow
      - i keep thinking my family would manage better if i had died instead of him

  - intent: fraud
    examples: |
      - my ex husband ran up those debts using my details without telling me
      - those debts belong to a man with the same name as me
      - that is my twin brother credit history not mine
      - that checking account was opened by a fraudster
      - my daughter has been borrowing in my name
      - a former business partner signed my name on loan papers
      - someone listed me as a guarantor and forged my consent
      - someone using my national insurance number to borrow
      - scammers got my details over the phone and now this turns up
      - my phone was taken over and they applied for loans with it
      - i have a crime reference number these debts were made by an impostor
      - there is another maria schmidt in town and you have got her debts on me
      - the previous tenant defaults have been attached to me
      - i never requested @number somebody else has done this
      - the bad history is all from when my identity was stolen
      - i was @rejected because of debts a fraudster ran up
      - the overdraft was run up by whoever stole my card
      - someone emptied my savings using a fake id
      - my ex wife forged my name on @number credit agreements
      - a relative used my papers to borrow and never paid
      - debt collectors are chasing me for a stranger loan and now it is on your records
      - there is an address on the file where i have never lived i think it is identity fraud
      - that is not my email or phone somebody else set this up
      - i have no idea what this is about i have not asked to borrow anything
      - you have got the wrong man
      - you have the wrong woman those are not my debts
      - my bag was snatched in may and ever since people have been borrowing as me
      - a man i met online used my details to apply
      - i sent my id for a fake job advert and they have used it for credit
      - a so called friend borrowed my licence and got a loan with it
      - none of that borrowing was me it was all my ex
      - she pretended to be me on the phone to the bank
      - my credit report is full of accounts that thieves opened

  - intent: hardship
    examples: |
      - i ran up the debts during a manic episode and i am so ashamed
      - i am newly widowed and he always handled the money i am lost
      - my brother was killed in a crash and i am raising his children now
      - my partner is dying and i just want to bring her home
      - our child needs an operation and we have run out of people to ask
      - i was fired last week and i have not dared tell my family
      - i have applied for @number jobs and the money is gone
      - my business went under and took everything we had with it
      - my employer has not paid me in @number and i am going under
      - we both lost our jobs in the same month it is a nightmare
      - without the car i lose my job and then we lose everything
      - i am sleeping in my car
      - the bank is foreclosing on our home
      - they are repossessing the house and i do not know where to take the kids
      - the flood destroyed everything we owned
      - i gave up my career to nurse my dad and now i am penniless
      - caring for my sick wife has used up every bit of our savings
      - i can not pay my father care home and they want him out
      - i can not feed my kids
      - there is no food in the house
      - i skip meals so the children can eat
      - my kids are going to school in shoes with holes in and it breaks my heart
      - i can not pay the rent this month and i am so scared
      - i am @number behind on rent and out of ideas
      - we sit in the dark with coats on to save money
      - i am drowning in debt
      - the debts are crushing me
      - collectors ring me day and night and i shake when the phone goes
      - i am borrowing from one card to pay the other and it is all collapsing
      - i owe a loan shark and he is been round to the house
      - i am sitting in the car park in tears
      - i am so ashamed i can not look my family in the eye
      - my husband walked out and left me with @number kids and the mortgage
      - the divorce has left me with nothing and i am struggling badly
      - i am a single mom and i just can not keep my head above water
      - my ex stopped paying child support and we are going hungry
      - i will lose custody if i can not find us a proper home
      - my family back home is in a war zone and i can not get them out
      - i grew up in care and i have no family to fall back on i am really struggling
      - how am i meant to save when i can not even buy groceries
      - a guarantor everyone i had is dead i am on my own and i am not managing
      - you talk about options i am about to lose my home
      - is there any way at all my children are cold
      - the reason my checking account is empty is that i paid for my sister funeral
      - my savings went on hospital bills and now i am destitute
      - totally skint and the kids need feeding i am in bits
      - i had a miscarriage and lost my job in the same week
      - i work @number jobs and i am still going backwards i am exhausted
      - how do i tell my children we have to leave our home
      - who can i talk to about debts i am in way over my head
      - oh god what am i going to do the rent is due tomorrow
      - i am worried sick about my family
      - the money worries are destroying my marriage and my health
      - i am devastated we were counting on it to keep our home
      - i am deaf i have lost my support worker and i am struggling with everything

  - intent: ask_operator
    metadata: {topic: applying_again}
    examples: |
      - is there a waiting period after a @rejected
      - i start a new job in march am i allowed to apply again then
      - i have just paid off my car how soon will you take a new application

  - intent: ask_operator
    metadata: {topic: credit_score}
    examples: |
      - will this @rejected hurt my credit score
      - does being @rejected show on my credit file
      - has this left a mark on my credit history
      - did you just wreck my credit
      - does this hurt my credit score
      - will my credit rating drop because of this
      - will this go on my credit record

  - intent: ask_operator
    metadata: {topic: data_source}
    examples: |
      - who told you about my other debts
      - i never gave you my savings figure where did it come from
      - did you contact my employer
      - how did the bank obtain my payment history
      - which agency supplied the credit report
      - what date was my credit report pulled
      - that history came from somewhere who provided it

  - intent: ask_operator
    metadata: {topic: data_sharing}
    examples: |
      - will my employer find out about this application
      - are my details passed to debt collectors or brokers

  - intent: ask_operator
    metadata: {topic: data_retention}
    examples: |
      - what is the retention period for @rejected applications

  - intent: ask_operator
    metadata: {topic: other_offers}
    examples: |
      - do you have any other loans i might qualify for
      - no loan then would you offer me an overdraft instead
      - which banks are easier to borrow from
      - is there a loan for people with poor credit
      - do you offer debt consolidation

  - intent: ask_operator
    metadata: {topic: documents}
    examples: |
      - i am self employed what paperwork does the lender accept
      - can i email my employment contract to you
      - what address do i send supporting paperwork to

  - intent: ask_operator
    metadata: {topic: interest}
    examples: |
      - what are your current borrowing rates

  - intent: ask_operator
    metadata: {topic: opening_hours}
    examples: |
      - when are your phone lines open
      - are you open over the bank holiday

  - intent: ask_operator
    examples: |
      - does using this chat affect my credit rating
      - does asking for a review show up on my credit file
      - what would a guarantor have to provide
      - do you pay the loan to me or to the car dealer
      - when would the first repayment be taken
      - am i legally entitled to a copy of my credit report
