import gzip
import tracemalloc

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from actions.systems.cases.rows import read_rows
from actions.systems.errors import DescriptionError, TableError
from actions.systems.tables import files
from tests.systems.workbench import FEATURES, OUTCOMES, fitted, loans


def text(table, **options):
    return table.to_csv(index=False, **options)


def with_cell(table, column, value, row=3):
    changed = table.astype({column: object})
    changed.loc[row, column] = value
    return changed


def grouped(table, mark):
    return table.assign(income=table["income"].map(lambda income: f"{income:,}".replace(",", mark)))


def workbook(table, file):
    with pd.ExcelWriter(file) as book:
        pd.DataFrame([["Read me"], ["Exported on Monday"]]).to_excel(book, sheet_name="Notes", header=False)
        table.to_excel(book, sheet_name="Loans", index=False, startrow=2)
        book.sheets["Loans"]["A1"] = "Loans in March"


SAVED_AS_TEXT = {
    "semicolons with decimal commas": lambda table: text(table, sep=";", decimal=",").encode(),
    "points between thousands": lambda table: text(grouped(table, "."), sep=";", decimal=",").encode(),
    "commas between thousands": lambda table: text(grouped(table, ",")).encode(),
    "spaces between thousands": lambda table: text(grouped(table, "\u00a0"), sep=";", decimal=",").encode(),
    "tabs": lambda table: text(table, sep="\t").encode(),
    "a byte-order mark": lambda table: text(table).encode("utf-8-sig"),
    "Windows text": lambda table: text(table, lineterminator="\r\n").encode("cp1252"),
    "Excel's Unicode text": lambda table: text(table, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "a title": lambda table: f"Loans, March\nExported by;Ann\n\n{text(table, sep=';', decimal=',')}".encode(),
    "empty rows": lambda table: (text(table).replace("\n0005", "\n\n,,,,,,\n  \n0005") + ",,,,,,\n").encode(),
    "names in capitals": lambda table: text(table.rename(columns=lambda name: f" {name.upper()} ")).encode(),
    "levels in capitals": lambda table: text(table.assign(gender=table["gender"].str.upper() + " ")).encode(),
    "one level in another case": lambda table: text(table).replace("some money", "Some  Money", 1).encode(),
    "accents apart": lambda table: text(table).replace("ü", "u\u0308").encode(),
    "another order": lambda table: text(table.iloc[:, ::-1].assign(remark="seen")).encode(),
    "whole numbers with a point": lambda table: text(table.astype({"income": float})).encode(),
}
SAVED_AS_FILES = {
    "loans.xlsx": workbook,
    "loans.parquet": lambda table, file: table.to_parquet(file),
    "loans.csv.gz": lambda table, file: file.write_bytes(gzip.compress(text(table).encode())),
}


def assert_same(system, table, model):
    assert system.cases.to_dict("index") == table.set_index("id")[FEATURES].to_dict("index")
    assert system.population.decisions.tolist() == model.predict(table[FEATURES]).tolist()
    assert system.decide(system.record("0001")).chances["approved"] == model.predict_proba(table[FEATURES][:1])[0, 0]


@pytest.mark.parametrize("way", SAVED_AS_TEXT)
def test_a_text_file_reads_the_same_however_it_was_saved(bench, table, model, way):
    (bench.folder / "loans.csv").write_bytes(SAVED_AS_TEXT[way](table))
    assert_same(bench.add(None, model), table, model)


@pytest.mark.parametrize("name", SAVED_AS_FILES)
def test_other_formats_read_the_same(bench, table, model, name):
    SAVED_AS_FILES[name](table, bench.folder / name)
    system = bench.add(None, model, data=name)
    assert_same(system, table, model)
    assert {row.id: row.values for row in read_rows(system, bench.folder / name)} == system.cases.to_dict("index")


FAULTS = {
    "row 5, column 'income': '#DIV/0!' is not a number": lambda table: text(with_cell(table, "income", "#DIV/0!")),
    "row 5, column 'income': '1e999' is not a finite": lambda table: text(with_cell(table, "income", "1e999")),
    "row 5, column 'id': '0001' is also the id of row 2": lambda table: text(with_cell(table, "id", "0001")),
    "row 5, column 'id': '' is empty": lambda table: text(with_cell(table, "id", "")),
    "row 5, column 'outcome': 'aproved' .* 'approved'": lambda table: text(with_cell(table, "outcome", "aproved")),
    "Row 5 has one in column 'rate'": lambda table: text(with_cell(table, "rate", "n/a")),
    "row 6: it has 8 cells": lambda table: text(table).replace("\n0005", "\n0005,1"),
    "row 122: it has 2 cells": lambda table: text(table) + "0121,30",
    "row 122: 'Total' marks a row of totals": lambda table: text(table) + "Total,400000,,,,,\n",
    "NUL characters": lambda table: text(table).replace("male", "male\0", 1),
    "quotation marks": lambda table: text(table).replace("\n0005", '\n"0005'),
    "two columns called 'income'": lambda table: text(table.assign(Income=1)),
    "takes 'rate', which the table lacks. Did you mean 'rates'": lambda table: text(table).replace("rate", "rates"),
    "no level that the model knows": lambda table: text(table.assign(gender=table["gender"].str[0])),
    "no rows under its header": lambda table: text(table[:0]),
    "is empty": lambda table: "",
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_named_with_its_place(bench, table, model, cause):
    (bench.folder / "loans.csv").write_text(FAULTS[cause](table), encoding="utf-8")
    with pytest.raises(DescriptionError, match=cause):
        bench.add(None, model)


@pytest.mark.parametrize("name", ["loans.xlsx", "loans.parquet", "loans.csv.gz"])
def test_a_file_that_is_not_what_its_name_says_is_refused(bench, table, model, name):
    (bench.folder / name).write_text(text(table), encoding="utf-8")
    with pytest.raises(TableError, match="damaged"):
        bench.add(None, model, data=name)


def test_a_mark_that_could_be_either_is_settled_by_the_models_own_range_or_else_not_guessed(bench, table):
    (bench.folder / "loans.csv").write_text(text(grouped(table, ".")[["id", "income", "outcome"]], sep=";"))
    assert bench.add(None, fitted(table, features=["income"])).cases["income"].tolist() == table["income"].tolist()
    with pytest.raises(TableError, match=r"row 2, column 'income'.*decimal = "):
        bench.add(None, LogisticRegression().fit(table[["income"]], table["outcome"]))
    assert bench.add(decimal=",").cases["income"].tolist() == table["income"].tolist()
    assert bench.add(decimal=".").cases["income"].iloc[0] == table["income"][0] / 1000


def test_in_a_workbook_a_number_is_sure_and_a_text_is_not(bench, table):
    model, few = LogisticRegression().fit(table[["rate"]], table["outcome"]), table[["id", "outcome"]][:2]
    few.assign(rate=[1.234, 2.345]).to_excel(bench.folder / "loans.xlsx", index=False)
    assert bench.add(None, model, data="loans.xlsx", decimal=",").cases["rate"].tolist() == [1.234, 2.345]
    few.assign(rate=["1.234", "2.345"]).to_excel(bench.folder / "loans.xlsx", index=False)
    with pytest.raises(TableError, match="a decimal mark or a thousands mark"):
        bench.add(data="loans.xlsx")


def test_none_is_no_value_for_a_model_that_was_fitted_so(bench, table):
    bench.write(table)
    as_pandas_reads_it = pd.read_csv(bench.folder / "loans.csv")
    model = fitted(as_pandas_reads_it)
    system = bench.add(None, model)
    assert system.cases["savings"].isna().sum() == table["savings"].isin(["None", "NA"]).sum()
    assert system.model.predict_proba(system.cases) == pytest.approx(model.predict_proba(as_pandas_reads_it[FEATURES]))


def test_the_model_gets_its_own_spelling_and_the_person_the_descriptions(bench, table):
    padded = table.assign(gender=" " + table["gender"].str.upper())
    model = fitted(padded, unknown="error")
    system = bench.add(table, model, OUTCOMES + '[features.gender]\nlevels = ["Female", "Male"]\n')
    assert set(system.cases["gender"]) == {"Female", "Male"}
    assert system.model.predict_proba(system.cases) == pytest.approx(model.predict_proba(padded[FEATURES]))


def test_a_late_accent_in_windows_text_is_found(tmp_path):
    (tmp_path / "late.csv").write_bytes(("a,b\n" + "plain,1\n" * 20_000 + "café,2\n").encode("cp1252"))
    *_, last = files.open_sheet(tmp_path / "late.csv").chunks
    assert last.cells["a"].iloc[-1] == "café"


@pytest.mark.parametrize(
    ("content", "limit"),
    [("a\n" + "1\n" * 5_000_001, "5,000,000 rows"), ("a," * 2001 + "\n" + "1," * 2001, "2,000 columns")],
    ids=["rows", "columns"],
)
def test_a_table_past_a_limit_is_refused_before_a_row_is_read(tmp_path, content, limit):
    (tmp_path / "large.csv").write_text(content)
    with pytest.raises(TableError, match=limit):
        files.open_sheet(tmp_path / "large.csv")


def test_another_table_gives_each_rows_values_or_its_fault(bench, table, model):
    system = bench.add(table, model)
    (bench.folder / "new.csv").write_text(
        "March\nID;Income;Rate;Savings;City;Gender;Remark\n007;1.250;2,5;none;zürich;MALE;x\n"
        "008;much;2,5;NA;Zürich;male;x\n009;900\n\n;900;2,5;NA;Zürich;male;x\n",
        encoding="utf-8",
    )
    rows = list(read_rows(system, bench.folder / "new.csv"))
    assert [(row.number, row.id) for row in rows] == [(3, "007"), (4, "008"), (5, ""), (7, "")]
    assert rows[0].values == {"income": 1250, "rate": 2.5, "savings": "None", "city": "Zürich", "gender": "male"}
    for row, cause in zip(rows[1:], ("income: 'much'", "2 cells", "needs an id"), strict=True):
        assert (row.values, cause in row.fault) == (None, True)
    table.drop(columns="rate").to_csv(bench.folder / "new.csv")
    with pytest.raises(TableError, match="lacks the columns rate"):
        read_rows(system, bench.folder / "new.csv")


def test_another_table_takes_no_more_memory_for_being_longer(bench, table, model, monkeypatch):
    system, peaks = bench.add(table, model), []
    monkeypatch.setattr(files, "CELLS_A_CHUNK", 2000)
    for count in (1000, 3000):
        loans(count).to_csv(bench.folder / "new.csv", index=False)
        rows = read_rows(system, bench.folder / "new.csv")
        tracemalloc.start()
        assert sum(row.fault is None for row in rows) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_sums_of_money_are_read_as_they_are_written(bench, table, model):
    written = table.assign(income=[f"${one:,}" for one in table["income"]])
    system = bench.add(written, model)
    assert system.cases["income"].tolist() == table["income"].tolist()
    assert [row.values["income"] for row in read_rows(system, bench.folder / "loans.csv")] == table["income"].tolist()
