"""Dates, sums and rows as reports and spreadsheets write them, for `add`, for another table and for a posted case."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from actions.systems.cases.rows import read_rows
from actions.systems.cases.values import BadValues, ValueReader
from actions.systems.describing.description import Description, FeatureDescription
from actions.systems.errors import DescriptionError, TableError
from actions.systems.tables.columns import read_feature
from actions.systems.tables.numbers import Notation
from actions.systems.tables.whole import read_table
from tests.systems.test_values import read_values
from tests.systems.workbench import FEATURES, OUTCOMES, Workbench, fitted

MODEL = """
def decide(rows):
    is_sound = (rows["pay"] > 3000) & (rows["rate"] < 20) & (rows["born"] < "2008-01-01")
    return is_sound.map({True: "approved", False: "rejected"})
"""
NOW = date.today().year
PEOPLE = pd.DataFrame(
    {
        "id": [f"H{at:03d}" for at in range(56)],
        "pay": np.arange(56) * 97 + 1000,
        "rate": np.arange(56) % 29 + 2,
        "born": pd.to_datetime([f"{1950 + at}-03-17" for at in range(56)]),
    }
)
SOUND = {"pay": 4000, "rate": 10, "born": "1958-03-17"}


def days(text):
    return (date.fromisoformat(text) - date(1970, 1, 1)).days


def column(*texts, **notation):
    return read_feature(pd.Series(texts, dtype="str", name="x"), Notation(**notation), FeatureDescription(), [])


def with_function(bench, table, rest=OUTCOMES):
    (bench.folder / "policy.py").write_text(MODEL)
    return bench.add(table, None, rest, model="policy:decide", target=None)


@pytest.fixture(scope="module")
def bench_and_system(tmp_path_factory):
    bench = Workbench(tmp_path_factory.mktemp("cells"))
    return bench, with_function(bench, PEOPLE, f'{OUTCOMES}[features.pay]\nunit = "$"\n')


@pytest.fixture
def system(bench_and_system):
    return bench_and_system[1]


def test_a_function_gets_numbers_and_dates_from_formatted_cells(bench, system):
    born = [f"{one.month}/{one.day}/{one.year} 0:00" for one in PEOPLE["born"]]
    table = PEOPLE.assign(pay=PEOPLE["pay"].map("${:,}".format), rate=PEOPLE["rate"].map("{}%".format), born=born)
    formatted = with_function(bench, table)
    pd.testing.assert_frame_equal(formatted.cases, system.cases)
    assert (system.record("H008")["born"], formatted.terms["rate"].show(18)) == (days("1958-03-17"), "18%")
    assert [row.values for row in read_rows(formatted, bench.folder / "loans.csv")] == system.cases.to_dict("records")


@pytest.mark.parametrize(
    "spelling",
    ["%d-%b-%y", "%d.%m.%y", "%m/%d/%y", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%Y-%m-%dT%H:%M:%S.%fZ", "%b %d %Y"],
)
def test_a_column_of_birth_dates_is_in_the_past_in_any_spelling(spelling):
    read = column(*PEOPLE["born"].dt.strftime(spelling))
    assert (read.values.tolist(), read.date_format) == ([days(str(one.date())) for one in PEOPLE["born"]], spelling)


def test_two_digit_years_may_run_a_little_ahead_and_are_otherwise_not_guessed():
    def read(years):
        return column(*(f"17.03.{year % 100:02d}" for year in years)).values.tolist()

    for years in (range(NOW - 5, NOW + 10), range(NOW - 90, NOW - 17)):
        assert read(years) == [days(f"{year}-03-17") for year in years]
    with pytest.raises(TableError, match=f"may be in {NOW - 80} or in {NOW + 20}. Write years with four digits"):
        read(range(NOW + 20, NOW + 30))


@pytest.mark.parametrize(
    ("sent", "meant"),
    [("17-Mar-58", "1958"), ("17.03.58", "1958"), ("3/17/41", "1941"), ("17/03/1960", "1960"), ("17.03.09", "2009")],
)
def test_a_cases_two_digit_year_is_near_those_of_the_systems_table(system, sent, meant):
    assert read_values(system, SOUND | {"born": sent})["born"] == days(f"{meant}-03-17")


def test_a_table_with_day_and_month_the_other_way_round_is_refused_whole(bench):
    system = with_function(bench, PEOPLE.assign(born=PEOPLE["born"].dt.strftime("%d/%m/%Y")))
    PEOPLE[:2].assign(born=["03/04/1960", "03/17/1960"]).to_csv(bench.folder / "new.csv", index=False)
    with pytest.raises(TableError, match="row 3, column 'born': '03/17/1960' does not have the day first"):
        read_rows(system, bench.folder / "new.csv")


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["$1,234", "$-", " $ -   ", "($5.50)", "$(7)", "-$8", "$-9", "10"], [1234, 0, 0, -5.5, -7, -8, -9, 10]),
        (["883.73 EUR", "EUR 12", "€5", "- €"], [883.73, 12, 5, 0]),
        (["1.234,50 €", "12,- €", "(3)"], [1234.5, 12, -3]),
        (["CHF 1'234.50", "CHF 3"], [1234.5, 3]),
        (["18%", "2,5 %", "-1%"], [18, 2.5, -1]),
    ],
)
def test_a_sum_is_read_with_its_signs(texts, numbers):
    assert column(*texts).values.tolist() == numbers


@pytest.mark.parametrize(
    "texts", [["$10", "$20"] * 5, ["ALL-1", "ALL-2"], ["ABC 1", "ABC 2"], ["-", "5"], ["1-2", "3"]]
)
def test_names_that_look_like_sums_stay_levels(texts):
    assert column(*texts).values.tolist() == texts


@pytest.mark.parametrize(
    ("texts", "cause"), [(["$5", "6 EUR"], "'6 EUR' is not in \\$"), (["1.234 €", "950 €"], "or a thousands mark")]
)
def test_a_sum_in_doubt_is_not_guessed(texts, cause):
    with pytest.raises(TableError, match=cause):
        column(*texts)


@pytest.mark.parametrize("scale", [1, 100])
def test_a_percentage_reaches_a_pipeline_on_the_scale_that_it_was_fitted_on(bench, table, scale):
    own = table.assign(rate=table["rate"] / scale)
    model = fitted(own)
    system = bench.add(table.assign(rate=table["rate"].map("{}%".format)), model)
    assert system.model.predict_proba(system.cases) == pytest.approx(model.predict_proba(own[FEATURES]))
    assert [row.values["rate"] for row in read_rows(system, bench.folder / "loans.csv")] == pytest.approx(own["rate"])


def test_a_percentage_that_only_counts_as_a_fraction_is_refused_until_its_range_says_so(bench, table):
    own = table.assign(rate=table["rate"] / 100)
    columns = make_column_transformer((OneHotEncoder(), ["savings", "city", "gender"]), remainder="passthrough")
    model = make_pipeline(columns, DecisionTreeClassifier(random_state=0)).fit(own[FEATURES], own["outcome"])
    with pytest.raises(DescriptionError, match=r"features.rate: .* range = \[0, 1\]"):
        bench.add(table.assign(rate=table["rate"].map("{}%".format)), model)
    system = bench.add(rest=f"{OUTCOMES}[features.rate]\nrange = [0, 1]\n")
    assert system.population.decisions.tolist() == table["outcome"].tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"born": "17.03.27"}, "century"), ({"born": "03/04/1960"}, "order"), ({"pay": "883.73 EUR"}, "is not in \\$")],
)
def test_a_cases_value_in_doubt_is_refused(system, change, cause):
    with pytest.raises(BadValues, match=cause):
        read_values(system, SOUND | change)


@pytest.mark.parametrize(
    ("change", "told"),
    [({"pay": -5}, ["pay: it is negative"]), ({"rate": 900}, ["rate: it is far above"]), ({"pay": 0, "rate": 35}, [])],
)
def test_a_number_unlike_any_of_the_tables_is_kept_with_a_warning(system, change, told):
    warnings = ValueReader(system).warnings(read_values(system, SOUND | change))
    assert (len(warnings), all(map(str.startswith, warnings, told))) == (len(told), True)


SUM = f"{PEOPLE['pay'].sum()},{PEOPLE['rate'].sum()}"


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("", f"Total,{SUM},\nSource: our books,,,\n", "(?s)row 58: 'Total' marks a row of totals.*row 59: 'Source"),
        (f"Total,{SUM},\n", "", "row 2: 'Total' marks"),
        ("", "Total (56),1,2,1990-01-01\n", "row 58: 'Total .56.' marks"),
        ("", "Ergebnis,3667,15,\n", "row 58: 'Ergebnis' marks"),
        ("", "North Total,3667,15,\n", "row 58: 'North Total' marks"),
        ("", f"Yhteensä,{SUM},1990-01-01\n", "row 58: 'Yhteensä' marks a row of totals"),
        ("", "Exported 2026-12-01,,,\n", "row 58: 'Exported 2026-12-01' marks a note"),
        ("", "Rows:,56,,\n", "row 58: 'Rows:' marks a note"),
    ],
)
def test_totals_and_notes_are_no_cases_wherever_they_stand(bench_and_system, before, after, cause):
    (bench, system), (header, _, rows) = bench_and_system, PEOPLE.to_csv(index=False).partition("\n")
    (file := bench.folder / "report.csv").write_text(f"{header}\n{before}{rows}{after}", encoding="utf-8")
    for read in (lambda: read_table(file, PEOPLE.columns), lambda: read_rows(system, file)):
        with pytest.raises(TableError, match=cause):
            read()


@pytest.mark.parametrize("last", ["Total,7", "Razem,1200"])
def test_a_total_is_found_in_a_table_without_ids(tmp_path, last):
    (tmp_path / "cases.csv").write_text("region,pay\n" + "north,100\nsouth,300\n" * 3 + last)
    with pytest.raises(TableError, match=r"row 8: .* marks a row of totals"):
        read_table(tmp_path / "cases.csv", [])


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b,c\nH1,1,2,3\nH2,4,5,6\nH3,,,\nodd one,7,8,9\n",
        "name,a,b\nTotal Energies,1,\nAcme Tools,2,3\nBest Bread,4,5\n",
        "rating,a\ngood,1\ngood,2\naverage,5\npoor,3\npoor,4\n",
        "label,text\nham,total waste of money\nham,see you\nspam,win the grand total\n",
    ],
)
def test_a_case_that_only_resembles_such_a_row_is_kept(tmp_path, text):
    (tmp_path / "cases.csv").write_text(text)
    assert len(read_table(tmp_path / "cases.csv", []).rows) == text.count("\n") - 1


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_description_in_another_encoding_is_to_be_saved_as_utf_8(tmp_path, encoding):
    (tmp_path / "loans.toml").write_text('title = "Prêts"', encoding=encoding)
    with pytest.raises(DescriptionError, match="Save it as UTF-8"):
        Description.read(tmp_path / "loans.toml")
