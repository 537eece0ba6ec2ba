version: "3.1"

# Model-written.
nlu:
  - intent: in_writing
    examples: |
      - can i have this in writing
      - can i get that in writing please
      - i want this in writing
      - put it in writing
      - in writing please
      - could you put the reasons in writing
      - i would like the decision in writing
      - send me a letter with the reasons
      - can i get a letter
      - i need an official letter about this
      - write me a letter saying why i was @rejected
      - give me a written notice
      - i need a written explanation
      - written statement of reasons please
      - can you give me a written copy
      - adverse action notice
      - where is my adverse action letter
      - can i print this
      - how do i print the reasons
      - i want a printable version
      - printout please
      - is there a page i can print out
      - can i get a pdf
      - send this to me as a pdf
      - pdf of the decision
      - can i download the decision
      - i want to save this as a document
      - i need a document to show my lawyer
      - i need something on paper for my adviser
      - can i have a copy for my records
      - i would like a copy of the decision to keep
      - can she get the decision in writing
      - he needs a formal notice with the reasons
      - generate the notice for this @case
      - produce a decision letter for the applicant
      - can i hav it in writing
      - do you have it on paper
      - hard copy please
      - can you email me the reasons
      - can i get written confirmation that i was @rejected
