"""Fit the weights of `santa/safety/hunch.py` to the lessons."""

import json
from collections import Counter

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from santa.safety.hunch import WEIGHTS, features
from santa.safety.phrases import words_of
from training import lesson

FEWEST_LESSONS = 3  # A feature that fewer have says more of those lessons than of danger.
SMALLEST_WEIGHT = 0.2


def fit() -> dict[str, float]:
    lessons = lesson.load()
    rows = [features(words_of(each.message)) for each in lessons]
    counts = Counter(feature for row in rows for feature in row)
    rows = [{key: row[key] for key in row if counts[key] >= FEWEST_LESSONS} for row in rows]
    columns = DictVectorizer()
    model = LogisticRegression(alpha=0.02, fit_intercept=False, tol=1e-6, max_iter=1000)
    model.fit(columns.fit_transform(rows), [each.notes == "danger" for each in lessons])
    weights = zip(columns.feature_names_, model.coef_[0].tolist(), strict=True)
    return {key: round(weight, 1) for key, weight in weights if abs(weight) >= SMALLEST_WEIGHT}


if __name__ == "__main__":
    WEIGHTS.write_text(json.dumps(fit(), ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
