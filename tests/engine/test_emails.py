"""The framework's running example: did the signature of this email matter?"""

import numpy as np
import pytest

from explain_engine import Explainer, generators, samplers

EMAILS = [
    "From: ana@example.org\nSubject: Minutes\n\nThe minutes are attached.\n\n-- \nAna Ruiz",
    "From: bo@example.org\nSubject: Lunch\n\nShall we eat at noon?\n\nCheers,\nBo",
    "From: shop@example.com\nSubject: Sale\n\nEverything must go.\n\n-- \nClick to buy now",
    "Subject: Train\n\nI will be ten minutes late.",
]
SUSPECT = (
    "From: cy@example.org\nSubject: Invoice\n\nPlease pay by Friday.\nThanks for the order.\n\n-- \nCy\nClick to win"
)


class Filter:
    classes_ = np.array(["ham", "spam"])

    def predict_proba(self, texts):
        spam = np.array([0.1 + 0.6 * ("Click" in text) + 0.1 * ("pay" in text) for text in texts])
        return np.column_stack([1 - spam, spam])

    def predict(self, texts):
        return self.classes_[self.predict_proba(texts).argmax(axis=1)]


def test_removing_the_signature_needs_no_population():
    told = Explainer(Filter(), []).run("qii", SUSPECT, sampler="remove_parts")
    assert told.weights.to_dict() == pytest.approx({"signature": 0.6, "body": 0.1, "header": 0})
    assert [span.text for span in told.spans if span.weight > 0.5] == ["-- \nCy\nClick to win"]


def test_against_real_signatures_it_matters_less_since_one_in_four_is_as_bad():
    told = Explainer(Filter(), EMAILS).run("qii", SUSPECT, sampler="replace_parts")
    assert told.weights["signature"] == pytest.approx(0.6 * 3 / 4, abs=0.03)


def test_the_advice_is_to_drop_the_signature():
    advice = Explainer(Filter(), EMAILS).compose(samplers.RemoveParts(), generators.WordRemoval(), SUSPECT)
    assert advice.points["text"].tolist() == [SUSPECT.partition("\n\n-- ")[0]]


@pytest.mark.parametrize(("email", "signatures"), [(EMAILS[1], ["Cheers,\nBo"]), (EMAILS[3], [])])
def test_a_sign_off_starts_a_signature_and_an_email_may_have_none(email, signatures):
    explainer = Explainer(lambda texts: [0.5 + len(text) for text in texts], EMAILS)
    told = explainer.run("qii", email, sampler="remove_parts", features=["signature"])
    assert [span.text for span in told.spans if span.weight] == signatures


def test_why_this_email_and_not_that_one():
    told = Explainer(Filter(), EMAILS).run("contrast", "Click here to pay", other="Go here to pay")
    assert told.weights.to_dict() == pytest.approx({"Click": 0.6, "Go": 0})
    assert told.other_decision == "ham"
