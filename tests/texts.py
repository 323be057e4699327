"""Awkward text for property tests."""

from hypothesis import strategies as st

AWKWARD = [
    *" \n\t\x00\x1c\x85\xa0\u2028\u200d\u00ad\u0301\u3099\u0e31\u094d\ufe0f",
    *"-'&+<>._\"“’▁İßΣﬁﷺ½²①ªµǅ🙂",
    *["cat", "Cat", "the", "of", "s", "7", "苹果", "的", "カメラ", "кот", "<b>", "&amp;", "&#0;"],
]
any_text = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=12).map("".join)
