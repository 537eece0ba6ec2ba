"""The little English that reading needs, whatever the system."""

from spacy.lang.en.stop_words import STOP_WORDS

from bot.understanding.tokens import phrases, words

FUNCTION_WORDS = frozenset(STOP_WORDS) - {"amount"}

EVERYDAY = FUNCTION_WORDS | words("""
    accept accepting account answer applicant applicants application apply ask bad bank banks base big block blocked
    care cared caring case cases chance change changed changes chart check class clear count county credit credits
    current customer data day days decide decision decline deny detail details different effect employee employees end
    explain factor factors fair false feature features free general give good grant group hear help high important
    level like limit line list loan loans long low main manage managed matter mean method model money month months
    native need new number numbers option options outcome own pay people person personal plan point private public
    question rate rated real reason reasons record refuse result right rule rules score separate service set share
    short simple small south start state status step stop store stores stories sure system tell text thing things
    think time total tree true try type unknown use used user value values want way week weeks word words work worked
    working works wrong year years yes
    basic basis chain checked checking checks costs depend depended depending depends drive driven driver drivers eight
    fails hungry lines locate lower marked policy range ratio reach refer sample saying scale separates sound stage
    tenth trace weigh weighs weight whole worse worst worth worthwhile write
""")
"""Words that turn up in any talk about a decision. Alone, one of them is not taken for a level or part of a name."""

IDIOMS = phrases("""
    simple terms, simpler terms, plain terms, layman terms, lay terms, general terms, easy terms, easier terms,
    everyday terms, basic terms, broad terms, technical terms, broader terms, other terms, in terms of, the term mean,
    this term, that term, these terms, sum up, sum it up, sum that up, sum this up, on balance, on purpose,
    your purpose, purpose of this, good job on, great job, nice job, your job, your age, your address, email address,
    into account, double check, single most, single biggest, single reason, single factor, single case, single change,
    single thing, single sentence, single rule, single decision, a child could, like a child, to a child, for a child,
    for a kid, like a kid, to a kid, year old could, phone number, relationship between, to what degree,
    one more time, at home, chat history, conversation history, save this, save the conversation, how old are you,
    thanks man, your manager, speak to a manager, talk to a manager, speak to the manager, talk to the manager,
    speak with a manager, half of it, like i am five, like i am 5, a million thanks, thanks a million, get the job,
    got the job, my job is to, my purpose is to, this man, that man, this woman, that woman, this lady, that lady,
    the lady, tip the balance, tipped the balance, in terms, in the long term, in the short term, child friendly,
    kid friendly, like i am a kid, like i am a child, saved my day, saved me, save me, address my, address this,
    address that, your track record, executive summary, oh man, good work, thank you man,
    amount of detail, amount of information, amount of text
""")
"""Phrases in which a word has nothing to do with a feature that it could name."""

SYNONYMS = tuple(
    phrases(group)
    for group in (
        "income, salary, earnings, earnt, wage, paycheck, take-home pay",
        "dependents, dependants, dependance, children, child, kids",
        "sex, gender",
        "age, aged, how old, too old, too young",
        "job, occupation, profession, career",
        "telephone, phone",
        "monthly payment, monthly instalment, monthly installment, monthly repayment, monthly cost",
        "education, educational, schooling, qualification",
        "loan amount, credit amount, loan size, size of the loan, loan sum, loan value, loan amt, borrow",
        "loan term, loan length, loan duration, loan period, length of the loan, duration, tenure, repayment period, "
        "repayment term, repayment time, time to repay, term length",
        "marital status, marriage, marital, relationship status",
        "race, ethnicity, skin colour, skin color",
        "credit history, credit record, credit score, credit rating, payment history, credit report, credit file",
        "area, location, neighbourhood, neighborhood, where i live, where they live, where he lives, where she lives",
        "co-applicant, co-borrower, co-signer, second applicant, joint applicant, other applicant income",
        "co-applicant income, partner income, spouse income, wife income, husband income, second income",
        "co-signer, co-sign, cosigner, cosign",
        "man, men, male",
        "woman, women, female, lady",
        "single, unmarried",
        "married",
        "divorced",
        "widowed, widower",
        "unemployed, jobless, lost my job, lose my job",
        "self-employed, self-employment, freelancer, freelance, own boss, own business, business owner, "
        "work for myself, work for himself, work for herself, work for themselves",
        "graduate, graduation",
        "not graduate, undergraduate, uneducated",
        "rural, countryside",
        "urban, city",
        "semiurban, suburban, suburbs",
        "government",
        "car, vehicle",
    )
)
"""A description that uses one of a group is understood with the others too, unless it has a use for them."""

RELATED = {
    "self-employed": phrases("employment, employment status, employment type, job, occupation, work status"),
    "education": phrases("educated, university, college, school"),
    "dependents": phrases("family, family size, household size"),
    "income": phrases("total income, combined income, household income, joint income, both incomes, earner"),
    "co-applicant income": phrases("total income, combined income, household income, joint income, both incomes"),
    "credit history": phrases("previous loans, past loans, previous credit, past credit, prior credit"),
}
"""Words that name the feature of the key and say nothing of its value: to have a job is not to be self-employed."""

HINTS = {
    "loan amount": phrases("want, need, take, took, apply, lend, lent, loaned, give, given, offer, offered, get, got"),
    "income": phrases("make, made, paid, bring, brought"),
}
"""Verbs that tell which feature a number belongs to, if nothing else does: "she only wanted 5000"."""

TELLING = words("man woman single married divorced widowed unemployed government car")
"""Words that point to a longer level that contains them."""

ASKED_FOR = phrases("ask, request, money")
REPAID = phrases("repay, pay, time")
"""Words that stand for the amount or the term of a loan when a size comes with them: "ask for less"."""

FAVOURABLE = phrases("""
    approved, approval, accepted, acceptance, granted, eligible, creditworthy, worthy, loan worthy
""")
UNFAVOURABLE = phrases("""
    rejected, rejection, refused, refusal, declined, denied, denial, turned down, turn me down, ineligible, unworthy,
    uncreditworthy, non-creditworthy, credit unworthy
""")
MERIT = phrases("creditworthiness, worthiness, loan worthiness, eligibility")
"""These speak of the favourable outcome without saying that it came about."""
CASE_NOUNS = phrases("""
    application, applicant, case, record, row, id, customer, client, candidate, person, claim, file, data point,
    datapoint, instance, patient
""")

UP = words("""
    more higher bigger larger greater longer older increase increased increases increasing raise raised raising rise
    rises rose grow grew grows up boost boosted extend extended extending lengthen add added adding extra additional
    plus better improve improved improves improving
""")
DOWN = words("""
    less fewer lower smaller shorter younger decrease decreased decreases decreasing reduce reduced reduces reducing
    lowered lowering cut cutting drop dropped drops fall falls fell down shorten shortened shortening minus worse
    faster quicker sooner
""")
OF_TIME = words("""
    long short length longer shorter longest shortest extend extended extending lengthen shorten shortened shortening
    faster quicker sooner
""")
OF_AGE = words("older younger oldest youngest")
OF_MERIT = words("better worse improve improved improves improving")

BE = words("am is are was were be been being become became becomes")
HAVE = words("have has had having get gets got getting with")
PERSONS = words("i he she they we applicant person candidate customer client someone who")
QUESTION_WORDS = words("what why how which where when")
NEGATIONS = words("not no never without non neither nor lack lacks lacking lacked")
ARTICLES = words("a an the my his her their our your its any")
DETERMINERS = ARTICLES | words("this that")
LINKS = BE | ARTICLES | words(": = of to as at for in set changed says should would just only about around now also")
"""What may stand between a feature and its value."""

YES = words("yes true y")
NO = words("no false n")

NEUTRAL = (
    (FUNCTION_WORDS - words("been since ago last old former formerly"))
    | UP
    | DOWN
    | words("""
    able accept accepted actually afford agree agreed allow apply applied approx approximately ask asked asking assume
    assuming bit borrow chance change changed changing choose chose correct doable exactly exceed fine go goes going
    guess happen happened happens help honestly imagine impossible instead just knock let like limit little loan long
    lot low high manage max maximum maybe mean meant min minimum money need needed nope nah ok okay option pay paid
    payed lend lent thinking rather paying pick possible prefer realistic repaid repay repaying request requested right
    roughly run said say says set shave short small big sorry spare spread stay stick stretch suppose switch take taken
    taking think time took tops trim try trying use wait want wanted way went willing wish work works wrong yes yeah
    absolute bare form record shows listed recorded wrote typed entered real true enough fact dropped leave keep moved
    move got gets made able total overall sum figure number value people applicants applicant customers unable can sure
    afraid simply cope require required hmm hm um uh erm er oh ah alright fair lets suppose supposed find asking written
    reads stated put putting instead bump round settle settled possibly literally basically realistically truly lol
""")
)
INFORMAL = {"u": "you", "ur": "your", "pls": "please", "plz": "please", "wat": "what", "wut": "what", "teh": "the"}


def is_neutral(word: str) -> bool:
    """Whether it could be said of any feature's value, unlike "ill" in "ill for three months"."""
    return word in NEUTRAL or not word.isalpha()
