"""The words that are typical of each group of nodes."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.feature_extraction.text import CountVectorizer

WORDS = 6
WORD = r"\b[^\W\d_]{2,}\b"  # letters only
CHARACTERS = 2000  # from the start of each text, which bounds the time
LEAST_NODES, LEAST_RATIO = 3, 1.5  # a typical word is in so many of a group, and so much commoner


def typical_words(texts: pd.DataFrame, members: sp.csr_array) -> list[list[str]]:
    """Those that are both frequent in the group and rare outside it. Both have a row per node."""
    documents = [" ".join(cell[:CHARACTERS] for cell in row) for row in texts.to_numpy()]
    vectorizer = CountVectorizer(token_pattern=WORD, stop_words="english", binary=True)
    if not any(map(vectorizer.build_analyzer(), documents)):
        return [[] for _ in range(members.shape[1])]
    counts = sp.csr_array(vectorizer.fit_transform(documents))
    words, totals = vectorizer.get_feature_names_out(), counts.sum(axis=0)
    by_group = (members.T @ counts).tocsr()

    def typical(group: int, size: float) -> list[str]:
        row = by_group[[group]]
        inside = row.data / size
        outside = (totals[row.indices] - row.data + 1) / (len(documents) - size + 1)
        is_typical = (row.data >= LEAST_NODES) & (inside >= LEAST_RATIO * outside)
        strength = (inside * np.log(inside / outside))[is_typical]
        return words[row.indices[is_typical][np.argsort(-strength, kind="stable")[:WORDS]]].tolist()

    return [typical(group, size) for group, size in enumerate(members.sum(axis=0))]
