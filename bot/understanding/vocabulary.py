"""Askwhy's own words, by the choice that each one makes."""

from bot.understanding.tokens import phrases

_CHOICES = {
    "focus": {
        "global": "global, globally, in general, generally, overall, whole model, whole system, model as a whole, "
        "entire model, for everyone, all cases, all decisions, all applications, big picture",
        "local": "local, locally, this case, my case, one case, single case, specific case, particular case, "
        "this decision, my decision, one decision, single decision, my application, this application, just me, "
        "just mine, just this one, my own",
    },
    "profile": {
        "technical_expert": "technical expert, data scientist, developer, engineer, programmer, statistician, "
        "researcher, built the model, built this model, technical user, ml expert, machine learning expert",
        "auditor": "auditor, audit, regulator, inspector, compliance, examiner, supervisory authority",
        "domain_expert": "domain expert, loan officer, credit officer, underwriter, credit analyst, banker, recruiter, "
        "case worker, caseworker, subject matter expert, work at the bank, work for the bank, bank employee, advisor",
        "lay_user": "lay user, layperson, lay person, layman, ordinary person, normal person, regular person, "
        "not an expert, no expert, not technical, non technical, am the applicant, am an applicant, am a customer, "
        "am the customer, just a customer, beginner, ordinary customer, normal customer, regular customer, "
        "ordinary applicant, ordinary user, member of the public, a borrower, a consumer, no special knowledge",
    },
    "objective": {
        "improve": "improve, debug, make the model better, fix the model",
        "trust": "trust, just curious, want to understand, like to understand, understand it, "
        "understand the model, confidence in",
        "challenge": "challenge, contest, appeal, dispute",
        "action": "action, act, change the outcome, change the decision, change the result, improve my chances",
    },
    "format": {
        "rule": "rule, if then, conditions",
        "importance": "importance, bar chart, bar graph, bars, chart of factors, chart of the factors, weights, "
        "list of factors, list of reasons, as factors, contributions",
        "counterfactual": "counterfactual, contrastive",
        "tree": "tree, flowchart, flow diagram, decision path, path, branches",
        "dependence": "dependence, curve, line chart, line graph, dependence plot",
    },
    "method": {
        "trepan": "trepan",
        "beta": "beta",
        "goldeneye": "goldeneye",
        "vin": "vin, variable interaction network",
        "partial_dependence": "partial dependence, pdp",
        "ice": "ice, individual conditional expectation",
        "qii": "qii, quantitative input influence",
        "anchors": "anchors",
        "lime": "lime",
        "shapley": "shapley, shap, kernelshap",
        "lemna": "lemna",
        "local_gradient": "local gradient, gradient",
        "counterfactuals": "counterfactual method, counterfactual search, run counterfactuals, method counterfactuals",
    },
    "statistic": {
        "count": "how many, count the, count of, number of, total number",
        "mean": "average, avg, the mean, typical, usual",
        "median": "median",
        "min": "minimum, min, lowest, smallest, shortest, youngest",
        "max": "maximum, max, highest, largest, biggest, longest, oldest",
        "rate": "rate, percentage, percent, proportion, share, fraction, how often, more likely, less likely",
    },
    "talk": {
        "upset": "stupid, useless, angry, upset, furious, ridiculous, frustrated, annoyed, hate, terrible, awful, sad, "
        "devastated, sucks, disappointed, worried, rubbish, idiot, damn, stressed, unhelpful",
        "identity": "who are you, what are you, are you a, are you an, are you human, are you real, your name, "
        "who made you, who built you, who created you, am i talking, am i speaking, am i chatting, is this a bot",
        "bye": "bye, goodbye, see you, good night, that is all, farewell, i am done, have a nice day, have a good day",
        "thanks": "thanks, thank, thx, ty, cheers, appreciate, helpful",
        "greeting": "hello, hi, hey, hiya, howdy, greetings, good morning, good afternoon, good evening, how are you",
    },
    "term": {
        **{word: word for word in ("simplicity", "generality", "realism", "nature", "fidelity", "precision")},
        **{word: word for word in ("coverage", "accuracy", "seed", "threshold", "population", "profile", "objective")},
        "actionability": "actionability, actionable",
        "probability": "probability",
        "protected": "protected",
        "requirement": "requirement",
        "sample": "sample",
        "feature": "feature, factor",
        "model": "model, algorithm, black box",
    },
}

VOCABULARY = tuple(
    (phrase, (key, value))
    for key, values in _CHOICES.items()
    for value, said in values.items()
    for phrase in phrases(said)
)
OTHER_WORDS = phrases("percentages, probabilities, probabilistic, deterministic")
"""Known only so that they can be mended and joined."""
