"""Text and tags, as TF-IDF: a weight for each word that two nodes share."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from deeper_insights.features.columns.column import Column, holds_objects, with_empty_rows
from deeper_insights.features.columns.lists import written_out

MOST_WORDS = 50_000  # the commonest are kept
WORD = r"[^\W\u3040-\u30ff\u4e00-\u9fff]+|[\u3040-\u30ff\u4e00-\u9fff]"  # or one Chinese character


@dataclass
class Words:
    by_letters: bool = False  # runs of three letters, for names that share no whole word
    titles: bool = False
    vocabulary: pd.Index = field(default_factory=lambda: pd.Index([]))
    idf: np.ndarray = field(default_factory=lambda: np.empty(0))

    def fit_transform(self, column: Column) -> sp.csr_array:
        self.titles = are_titles(column)
        vectorizer = self._vectorizer(min_df=2, max_features=MOST_WORDS)
        try:
            weights = vectorizer.fit_transform(texts(column, self.titles).tolist())
        except ValueError:  # no two cells share a word
            return sp.csr_array((len(column.filled), 0))
        self.vocabulary = pd.Index(vectorizer.get_feature_names_out(), dtype="str")
        self.idf = vectorizer.idf_
        return with_empty_rows(weights, column.filled)

    def transform(self, column: Column) -> sp.csr_array:
        """Words that were not learnt are passed over."""
        if not column.filled.any():
            return sp.csr_array((len(column.filled), len(self.vocabulary)))
        return with_empty_rows(
            self._fitted.transform(texts(column, self.titles).tolist()), column.filled
        )

    @cached_property
    def _fitted(self) -> Any:
        vectorizer = self._vectorizer(vocabulary=self.vocabulary.tolist())
        vectorizer.idf_ = self.idf
        return vectorizer

    def _vectorizer(self, **settings: Any) -> Any:
        from sklearn.feature_extraction.text import TfidfVectorizer  # a slow import

        if self.by_letters:
            settings |= {"analyzer": "char_wb", "ngram_range": (3, 3)}
        else:
            settings |= {"token_pattern": WORD}
        return TfidfVectorizer(sublinear_tf=True, **settings)


def are_titles(column: Column) -> bool:
    """Whether underscores stand for spaces, as in Albert_Einstein."""
    return not (holds_objects(column.cells) or column.text.str.contains(r"[\s;|,]").any())


def texts(column: Column, titles: bool) -> pd.Series:
    if holds_objects(column.cells):
        return column.cells.map(written_out).astype("str")
    text = column.cells if column.cells.dtype == "str" else column.text
    return text.str.replace("_", " ") if titles else text
