import random
from datetime import UTC, date, datetime, time, timedelta

import pytest

from srch.data import times
from srch.data.cells import BadValue

MARCH_1 = 20878


@pytest.mark.parametrize(
    ("value", "minutes"),
    [
        ("8:30", 510),
        (" 08:30:00 ", 510),
        ("08:30:00.000", 510),
        ("8h30", 510),
        ("8:30 pm", 1230),
        ("8:30\u202fPM", 1230),
        ("8.30p.m.", 1230),
        ("8:30:00 AM", 510),
        ("12 am", 0),
        ("12:05am", 5),
        ("12 pm", 720),
        ("24:00", 1440),
        ("25:30", 1530),
        ("-0:45", -45),
        ("1 day, 1:30:00", 1530),
        ("0 days 08:30:00", 510),
        (time(8, 30), 510),
        (time(8, 29, 59, 999_999), 510),
        (timedelta(days=1, minutes=90), 1530),
        (timedelta(minutes=-45), -45),
    ],
)
def test_a_time_is_read_as_minutes(value, minutes):
    assert times.minutes_of(value) == minutes


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("8:30:15", "whole number of minutes"),
        ("8:30:00.5", "whole number of minutes"),
        (time(8, 30, 1), "whole number of minutes"),
        (timedelta(seconds=90), "whole number of minutes"),
        ("8:75", "75 minutes"),
        ("13:00 pm", "after the hour 13"),
        ("0:30 am", "after the hour 0"),
        ("8.30", "plain number"),
        ("830", "plain number"),
        ("8:5", "not a time"),
        ("8:30-9:30", "not a time"),
        ("8:30+01:00", "not a time"),
        ("-1 day, 23:15:00", "not a time"),
        ("", "not a time"),
        (510, "not a time"),
        (time(8, 30, tzinfo=UTC), "time zone"),
        (datetime(2027, 3, 1, 8, 30), "holds a date"),
    ],
)
def test_what_is_no_time_is_refused_with_its_cause(value, cause):
    with pytest.raises(BadValue) as refusal:
        times.minutes_of(value)
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    "value",
    [
        *("2027-03-01", "2027/3/1", "2027.03.01", "20270301", "2027\u201103\u201101"),
        *("2027-03-01 00:00:00", "2027-03-01T00:00:00.000Z", "2027-03-01T00:00+01:00"),
        *("1 March 2027", "1. March 2027", "1st of march 2027", "01-MAR-2027", "01Mar2027", "2027-Mar-01"),
        *("March 1, 2027", "Mar. 1st 2027", "Monday, March 1, 2027", "Mon 1 Mar 2027 12:00:00 AM"),
        *(date(2027, 3, 1), datetime(2027, 3, 1)),
    ],
)
def test_a_date_is_read_as_days(value):
    assert times.day_of(value) == MARCH_1


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("3/4/2027", "could be 3 April or March 4"),
        ("3.4.2027", "could be 3 April or March 4"),
        ("3/4/27", "four digits"),
        ("1-Mar-27", "four digits"),
        ("1 March", "lacks"),
        ("March 2027", "lacks"),
        ("2027-02-29", "calendar"),
        ("13/13/2027", "calendar"),
        ("0000-01-01", "calendar"),
        ("Tuesday 1 March 2027", "day of the week"),
        ("2027-03-01 08:30", "time of day"),
        ("2027-03-01 12:00", "time of day"),
        (datetime(2027, 3, 1, 8, 30), "time of day"),
        ("46447", "plain number"),
        ("1-5 March 2027", "not a date"),
        ("today", "not a date"),
        (time(8, 30), "not a date"),
    ],
)
def test_what_is_no_date_is_refused_with_its_cause(value, cause):
    with pytest.raises(BadValue) as refusal:
        times.day_of(value)
    assert cause in refusal.value.cause


def test_one_cell_settles_the_order_of_its_column():
    assert times.order_of(["1/3/2027", "2027-03-25", None, "4/4/2027"]) is None
    assert times.day_of("1/3/2027", times.order_of(["1/3/2027", "25/3/2027"])) == MARCH_1
    assert times.day_of("3/1/2027", times.order_of(["3/1/2027", "3/25/2027 0:00"])) == MARCH_1


def test_a_column_with_both_orders_names_the_other_cell():
    with pytest.raises(BadValue, match="month first, but `25/3/2027` has the day first"):
        times.day_of("3/26/2027", times.order_of(["25/3/2027", "3/26/2027"]))


def test_what_is_written_reads_back():
    rng = random.Random(0)
    for _ in range(500):
        minutes, day = rng.randint(-10_000, 10_000), rng.randint(times.FIRST_DAY, times.LAST_DAY)
        assert times.minutes_of(times.time_text(minutes)) == minutes
        assert times.day_of(times.date_text(day)) == day


def test_dates_agree_with_strftime():
    rng = random.Random(0)
    for _ in range(300):
        day = rng.randint(-30_000, 60_000)
        moment = datetime(1970, 1, 1) + timedelta(days=day)
        for layout in ("%d %B %Y", "%a, %b %d, %Y", "%A %d-%b-%Y", "%Y%m%d"):
            assert times.day_of(moment.strftime(layout)) == day
        for layout, day_first in (("%d.%m.%Y", True), ("%m/%d/%Y", False)):
            assert times.day_of(moment.strftime(layout), times.DateOrder(day_first, "")) == day
