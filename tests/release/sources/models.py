"""Plain functions, so that no library's upgrade can stop them from loading."""

import numpy as np
import pandas as pd


def loans(rows):
    saved = rows["savings"].map({"little": 0, "some": 700, "plenty": 1400}).astype(float)
    margin = rows["income"] - 2 * rows["debt"] + saved + rows["age"] - 2055.5
    chance = 1 / (1 + np.exp(-margin.to_numpy(float) / 500))
    return pd.DataFrame({"approved": chance, "rejected": 1 - chance})


def spam(rows):
    chance = np.array([0.1 + 0.5 * ("prize" in text) + 0.25 * ("free" in text) for text in rows["text"]])
    return pd.DataFrame({"delivered": 1 - chance, "blocked": chance})
