"""Users' text stays text in a spreadsheet, and comes back exactly."""

from itertools import product

import pandas as pd
import pytest

from deeper_insights.core.formulas import escape, escaped, unescape, unescaped

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\rx", "  =1", "＝1", "-cmd|' /C x'!A0"]
HARMLESS = ["-1", "+2.5e-3", "-1,200.50", "-5%", "-", "@alice", "@zoë@host.social", "'tis", "a=b"]


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_gets_an_apostrophe(text):
    assert escape(text) == f"'{text}"


@pytest.mark.parametrize("text", HARMLESS)
def test_numbers_and_handles_stay(text):
    assert escape(text) == unescape(text) == text


def test_every_short_text_comes_back():
    texts = ["".join(each) for size in range(5) for each in product("'=-@1a \n", repeat=size)]
    table = pd.DataFrame({"=text": texts})
    assert list(escaped(table)["'=text"]) == [escape(text) for text in texts]
    pd.testing.assert_frame_equal(unescaped(escaped(table)), table)


def test_text_is_found_in_any_kind_of_column():
    table = pd.DataFrame(
        {"text": ["=a", None], "kind": pd.Categorical(["=a", "b"]), "mix": ["=a", -1], 0: [-1, 2]}
    )
    assert escaped(table).to_csv(index=False) == "text,kind,mix,0\n'=a,'=a,'=a,-1\n,b,-1,2\n"
    assert table["text"][0] == "=a"
