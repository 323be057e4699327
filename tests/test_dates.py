from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.logs.dates import Times, possible_orders

MOMENTS = st.datetimes(datetime(2002, 1, 1), datetime(2060, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0, tzinfo=UTC)
)
AT = int(datetime(2026, 3, 4, 15, 6, 7, tzinfo=UTC).timestamp() * 1000)


@pytest.mark.parametrize(
    ("pattern", "order"),
    [
        ("%Y-%m-%dT%H:%M:%SZ", None),
        ("%Y-%m-%d %H:%M:%S UTC", None),
        ("%Y/%m/%d %H:%M:%S", "dmy"),
        ("%Y%m%d%H%M%S", None),
        ("%Y%m%dT%H%M%S", None),
        ("%d/%m/%Y %H:%M:%S", "dmy"),
        ("%d.%m.%y, %H:%M:%S", "dmy"),
        ("%m/%d/%Y %I:%M:%S %p", "mdy"),
        ("%d-%b-%y %H:%M:%S", None),
        ("%A, %B %d, %Y at %I:%M:%S%p", None),
        ("%a %b %d %H:%M:%S UTC %Y", None),
        ("%d/%b/%Y:%H:%M:%S %z", None),
    ],
)
@given(moment=MOMENTS)
def test_every_spelling_gives_the_same_time(pattern, order, moment):
    assert Times("UTC", order).milliseconds(moment.strftime(pattern)) == moment.timestamp() * 1000


@given(MOMENTS)
def test_numbers_are_told_apart_by_their_size(moment):
    seconds = int(moment.timestamp())
    days = seconds / 86_400 + 25_569
    epochs = [f"{seconds}{zeros}" for zeros in ("", ".0", "000", "000000", "000000000")]
    serials = [f"{days:.6f}", repr(days), repr(days).replace(".", ",")]
    assert set(map(Times("UTC").milliseconds, epochs + serials)) == {seconds * 1000}


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026-03-04 16:06:07", ""),
        ("2026-03-04 15:06:07Z", ""),
        ("Wed Mar 04 2026 10:06:07 GMT-0500 (Eastern Standard Time)", ""),
        ("4th March 2026 4:06:07 p.m.", ""),
        (str(AT), ""),
        ("16:06:07", "2026-03-04 00:00:00"),
        ("0.670914", "46085"),
        ("2026-03-04 16:06:07", "2020-01-01"),
    ],
)
def test_the_zone_is_for_times_that_state_none(text, day):
    assert Times("Europe/Paris").milliseconds(text, day) == AT


@pytest.mark.parametrize(
    "text",
    ["03/04/2026", "2026-02-30", "10:00", "1.77E+12", "7", "2026-03-04 25:00", "1970-01-01",
     "4 March 2026 10:00 EST", "2026-03-04 23:45.6 x", "9999-12-31T23:59:59-12:00"],
)  # fmt: skip
def test_what_is_not_surely_one_time_is_refused(text):
    with pytest.raises(ValueError, match=r"date|time|years"):
        Times("UTC").milliseconds(text)


@given(MOMENTS)
def test_a_date_never_rules_out_the_order_that_it_was_written_in(moment):
    for order, pattern in [("dmy", "%d-%m-%Y %H:%M"), ("mdy", "%m/%d/%y")]:
        orders = possible_orders(moment.strftime(pattern))
        assert order in orders or moment.day == moment.month
        assert (len(orders) == 1) == (moment.day > 12)
    assert possible_orders(moment.isoformat()) == possible_orders(f"{moment:%Y/%m/%d}") == ()


@given(st.text() | st.text("0123456789/-.:+ TZapmMar²"), st.sampled_from(["", "2026-03-04", "x"]))
def test_any_text_is_a_valid_time_or_a_value_error(text, day):
    possible_orders(text)
    with suppress(ValueError):
        assert 10**10 < Times("Asia/Tokyo", "dmy").milliseconds(text, day) < 253_402_300_800_000
