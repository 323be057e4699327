"""What the tests of other tools' JSON logs share."""

import tempfile
from pathlib import Path

from hypothesis import strategies as st

from intently import Intently
from tests.support import exported, write_lines

ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=12)
    | st.sampled_from(["", "x" * 2049, 2**64, 10**6, 10**9, 1e300, "0001-01-01", "9" * 400]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=4,
)


def damaged(value):
    """The value with any one part, at any depth, left out or replaced by any JSON."""
    if not value or not isinstance(value, dict | list):
        return ANY_JSON
    if isinstance(value, list):
        return ANY_JSON | damaged(value[0]).map(lambda first: [first, *value[1:]])
    return st.sampled_from(list(value)).flatmap(
        lambda key: (
            st.just({k: v for k, v in value.items() if k != key})
            | ANY_JSON.map(lambda part: value | {key: part})
            | damaged(value[key]).map(lambda part: value | {key: part})
        )
    )


def imported(intently, path, records, **options):
    return intently.import_files(write_lines(path, records), **options)


def of_type(intently, kind):
    return [event for event in exported(intently) if event["type"] == kind]


def assert_read_safely(records, format):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Intently(folder / "a") as first, Intently(folder / "b") as second:
            summary = imported(first, folder / "log", records, format=format)
            assert summary.files[0].records == len(records)
            assert all(problem.error for problem in summary.first_problems)
            assert imported(first, folder / "log", records, format=format).accepted == {}
            assert imported(second, folder / "native", exported(first)).rejected == 0
            assert exported(second) == exported(first)
