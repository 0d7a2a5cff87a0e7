"""`pystats glm`, run as the shell runs it."""

import json
import re
import shlex
import sys
import warnings
from dataclasses import dataclass

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import pystats as ps
from pystats.cli import main

MODEL = ["bought ~ pay.rate + age + town", "--family", "binomial"]


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def data(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def estimates(self):
        return [row["Estimate"] for row in self.data["coefficients"].values()]


@pytest.fixture
def shop():
    random = np.random.default_rng(3)
    return pd.DataFrame(
        {
            "pay rate": random.normal(2500, 600, 80).round(2),
            "age": random.integers(18, 70, 80),
            "town": random.choice(["Zürich", "Málaga", "None"], 80),
            "bought": random.choice(["yes", "no"], 80),
        }
    )


@pytest.fixture
def glm(shop, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)
    shop.to_csv("shop.csv", index=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pystats", "glm", *arguments, "--engine", "fast"])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code, *capsys.readouterr())

    return run


def test_the_spam_workflow(glm):
    ps.data("email").to_parquet("email.parquet")
    formula = "spam ~ num_char + to_multiple + winner + format + re_subj"
    arguments = [
        "email.parquet",
        formula,
        *shlex.split("--family binomial --prop 0.8 --seed 123 --strata spam"),
    ]
    data = glm(*arguments, "--cutoff", "0.25", "--json").data
    assert data["deviance"] == pytest.approx(1569.987823, abs=1e-6)
    assert [data["error_matrix"][name] for name in ("tn", "fp", "fn", "tp")] == [616, 99, 33, 37]
    assert data["measured_on"] == {"set": "test", "rows": 785}
    assert "On the 785 test rows, at a cutoff of 0.5" in glm(*arguments).out


def test_without_a_split_it_says_training_rows(glm):
    outcome = glm("shop.csv", *MODEL)
    assert (outcome.status, outcome.err) == (0, "")
    for part in ("Coefficients:", "Odds ratios", "On the 80 training rows", "positive class: yes"):
        assert part in outcome.out


def test_a_drawn_seed_is_printed_and_repeats_the_run(glm):
    first = glm("shop.csv", *MODEL, "--prop", "0.7").out
    assert glm("shop.csv", *MODEL, *re.search(r"\((--prop .*)\)", first)[1].split()).out == first


def test_the_default_family_is_gaussian(glm, shop):
    data = glm("shop.csv", "age ~ `pay rate`", "--json").data
    errors = shop["age"] - np.polyval(np.polyfit(shop["pay rate"], shop["age"], 1), shop["pay rate"])
    assert data["errors"] == pytest.approx({"mae": errors.abs().mean(), "rmse": np.sqrt((errors**2).mean())})
    assert (data["family"], data["odds_ratios"], data["error_matrix"]) == ("gaussian", None, None)
    assert "--family binomial" in glm("shop.csv", "I(age > 40) ~ town").err


def test_json_has_null_for_what_is_not_a_number(glm):
    data = glm("shop.csv", "bought ~ age + I(2 * age)", "--family", "quasibinomial", "--json").data
    assert data["aic"] is None
    assert data["coefficients"]["I(2 * age)"]["Estimate"] is None


def test_a_large_fit_gets_wald_intervals_and_says_so(glm, monkeypatch):
    assert glm("shop.csv", *MODEL, "--json").data["intervals"] == "profile-likelihood"
    monkeypatch.setattr("pystats.cli.glm.workflow._MOST_PROFILED", 100)
    data = glm("shop.csv", *MODEL, "--json").data
    age = data["coefficients"]["age"]
    assert data["intervals"] == "Wald"
    assert data["odds_ratios"]["age"]["97.5 %"] == pytest.approx(
        np.exp(age["Estimate"] + 1.959964 * age["Std. Error"])
    )
    assert "Wald intervals" in glm("shop.csv", *MODEL).out


def test_a_link_other_than_logit_has_no_odds_ratios(glm):
    data = glm("shop.csv", *MODEL, "--link", "probit", "--json").data
    assert (data["link"], data["odds_ratios"]) == ("probit", None)


def test_counts_of_successes_are_measured_as_proportions(glm):
    data = glm("shop.csv", "cbind(age, 100 - age) ~ town", "--family", "binomial", "--json").data
    assert data["error_matrix"] is None
    assert 0 < data["errors"]["mae"] < 0.25


def test_every_kind_of_file_gives_one_model(glm, shop):
    shop.to_csv("shop.TSV", sep="\t", index=False)
    shop.to_csv("shop.txt", sep=";", decimal=",", index=False)
    shop.to_parquet("shop.parquet")
    with pd.ExcelWriter("shop.xlsx") as book:
        pd.DataFrame({"Read me": ["Simulated."]}).to_excel(book, sheet_name="Notes", index=False)
        shop.rename(columns="{} ".format).to_excel(
            book, sheet_name="Data", index=False, startrow=2, startcol=1
        )
    shop.to_csv("shop.dat", sep=" ", index=False, encoding="cp1252")
    shop.rename(columns={"pay rate": "pay.rate"}).pipe(pyreadstat.write_sav, "shop.sav")
    expected = glm("shop.csv", *MODEL, "--json").estimates
    for name in ("shop.dat", "shop.sav", "shop.TSV", "shop.txt", "shop.parquet", "shop.xlsx"):
        assert glm(name, *MODEL, "--json").estimates == pytest.approx(expected, rel=1e-12)


def two_sheets(shop):
    with pd.ExcelWriter("bad.xlsx") as book:
        shop.to_excel(book, sheet_name="All rows", index=False)
        shop[:9].to_excel(book, sheet_name="Some", index=False)


def changed(shop, column, change):
    return shop.assign(**{column: change(shop[column])})


@pytest.mark.parametrize(
    ("name", "write", "flags"),
    [
        (
            "bad.csv",
            lambda shop: changed(shop, "pay rate", lambda x: x.map("{}%".format)).to_csv("bad.csv"),
            "--numeric pay.rate",
        ),
        (
            "bad.csv",
            lambda shop: changed(shop, "bought", lambda x: x.mask(x.index < 5, x.str.title())).to_csv(
                "bad.csv"
            ),
            "--merge-spellings",
        ),
        ("bad.csv", lambda shop: pd.concat([shop, shop[:1].assign(age="-")]).to_csv("bad.csv"), "--na -"),
        (
            "bad.csv",
            lambda shop: pd.concat([shop, shop[:1].assign(town="Total")]).to_csv("bad.csv"),
            "--nrows 80",
        ),
        ("bad.parquet", lambda shop: shop.astype({"age": str}).to_parquet("bad.parquet"), "--numeric age"),
        (
            "bad.parquet",
            lambda shop: changed(
                shop, "bought", lambda x: ps.factor(x.mask(x.index < 5, x + " "))
            ).to_parquet("bad.parquet"),
            "--merge-spellings",
        ),
        ("bad.xlsx", two_sheets, "--sheet 'All rows'"),
    ],
)
def test_a_message_names_the_flag_that_cures_it(glm, shop, name, write, flags):
    write(shop)
    refused = glm(name, *MODEL)
    assert (refused.status, refused.out) == (2, "")
    assert flags in refused.err
    cured = glm(name, *MODEL, *shlex.split(flags), "--json")
    assert cured.estimates == pytest.approx(glm("shop.csv", *MODEL, "--json").estimates, rel=1e-12)


def test_a_spoiled_column_matters_only_if_the_model_uses_it(glm, shop):
    shop.assign(extra=["about 3", *range(79)]).to_csv("more.csv", index=False)
    assert glm("more.csv", "bought ~ . - extra", "--family", "binomial").err == ""
    assert "'extra' looks numeric" in glm("more.csv", "bought ~ .", "--family", "binomial").err


def test_markers_are_named_only_in_columns_that_the_model_uses(glm, shop):
    shop.assign(extra=["?", "?", *range(78)]).to_csv("more.csv", index=False)
    assert glm("more.csv", *MODEL).err == ""
    outcome = glm("more.csv", "age ~ extra", "--json")
    assert outcome.data["nobs"] == 78
    assert "'extra' holds '?' in 2 cells" in outcome.err


@pytest.mark.parametrize(
    "values", [["0", "1", "2", "3+"], ["b", "B", "a", "c"], [f"{k}%" for k in range(20)]]
)
def test_text_or_factor_says_that_values_are_classes(glm, shop, values):
    shop.assign(x=np.resize(values, 80)).to_csv("more.csv", index=False)
    assert "--text x" in glm("more.csv", "age ~ x").err
    by_flag = glm("more.csv", "age ~ x", "--text", "x", "--json")
    assert list(by_flag.data["coefficients"])[1:] == [f"x{level}" for level in ps.levels(values)[1:]]
    assert glm("more.csv", "age ~ factor(x)", "--json").estimates == by_flag.estimates


def test_a_file_without_a_header(glm, shop):
    shop.to_csv("bare.csv", index=False, header=False)
    assert "--no-header if it is data, or --header if" in glm("bare.csv", "V2 ~ V1").err
    assert glm("bare.csv", "V2 ~ V1", "--no-header", "--json").data["nobs"] == 80


@pytest.mark.parametrize("form", ["xlsx", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
def test_dates_count_days(glm, shop, form):
    days = pd.date_range("2020-01-01", periods=80, freq="3D")
    name = "days.xlsx" if form == "xlsx" else "days.csv"
    if form == "xlsx":
        shop.assign(day=days).to_excel(name, index=False)
    else:
        shop.assign(day=days.strftime(form)).to_csv(name, index=False)
    outcome = glm(name, "age ~ day", "--json", "--predictions", "out.csv")
    assert outcome.estimates == pytest.approx(np.polyfit(18262 + 3 * np.arange(80), shop["age"], 1)[::-1])
    assert ("counted in days" in outcome.err) == (form != "xlsx")
    assert pd.read_csv("out.csv")["day"][1] == "2020-01-04"


def test_dates_that_may_be_day_first_or_month_first_are_refused(glm, shop):
    shop.assign(day=[f"{k % 12 + 1}/{k // 12 + 1}/2020" for k in range(80)]).to_csv("days.csv", index=False)
    outcome = glm("days.csv", "age ~ day")
    assert outcome.status == 2
    assert "line 3 holds '2/1/2020'" in outcome.err


def test_the_rates_name_their_rows_and_class(glm, shop, tmp_path):
    shop.assign(age=shop["age"].mask(shop.index < 7)).to_csv("gaps.csv", index=False)
    outcome = glm("gaps.csv", *MODEL, "--report", "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    for text in (outcome.out, page):
        assert "On the 73 training rows with no missing value (of 80)" in text
        assert "On the 80" not in text
    assert "Sensitivity (finds yes)" in page and "Specificity (finds no)" in page


def test_positive_turns_the_rates_and_not_the_fit(glm, tmp_path):
    usual = glm("shop.csv", *MODEL, "--cutoff", "0.55", "--json", "--predictions", "yes.csv")
    assert glm("shop.csv", *MODEL, "--cutoff", "0.55", "--json", "--positive", "yes").data == usual.data
    flags = [*MODEL, "--positive", "no", "--cutoff", "0.45"]
    turned = glm("shop.csv", *flags, "--json", "--predictions", "no.csv", "--report", "out.html")
    ours, theirs = turned.data["error_matrix"], usual.data["error_matrix"]
    assert (ours["positive"], turned.data["modelled_class"], turned.err) == ("no", "yes", "")
    assert [ours[key] for key in ("tp", "fn", "fp", "tn")] == [
        theirs[key] for key in ("tn", "fp", "fn", "tp")
    ]
    assert turned.estimates == usual.estimates
    no, yes = pd.read_csv("no.csv"), pd.read_csv("yes.csv")
    np.testing.assert_allclose(no["probability"], 1 - yes["probability"])
    assert no["predicted"].equals(yes["predicted"])
    for text in (glm("shop.csv", *flags).out, (tmp_path / "out.html").read_text(encoding="utf-8")):
        assert "positive class: no" in text and "The coefficients are for class yes" in text


def test_the_report_tells_an_odds_ratio_from_one(glm, shop, tmp_path):
    shop.assign(age=shop["age"] * 10_000).to_csv("large.csv", index=False)
    ratio = glm("large.csv", *MODEL, "--json", "--report", "out.html").data["odds_ratios"]["age"]
    row = re.search(r'"row">age</th>(.*)</tr>', (tmp_path / "out.html").read_text(encoding="utf-8"))[1]
    shown = [float(cell) - 1 for cell in re.findall("<td>(.*?)</td>", row)[:3]]
    assert shown == pytest.approx([value - 1 for value in list(ratio.values())[:3]], rel=0.3)


def test_warnings_are_plain_lines_beside_valid_json(glm, shop):
    shop.assign(town=shop["town"].replace("None", "")).to_csv("gaps.csv", index=False)
    outcome = glm("gaps.csv", *MODEL, "--json")
    assert outcome.err == f"Warning: {outcome.data['warnings'][0]}\n"
    assert "--na ''" in outcome.err


def test_a_workbooks_merged_cells_and_uncomputed_formulas(glm):
    book = openpyxl.Workbook()
    for row in [["g", "y"], ["a", 1], [None, 2], ["b", 4], ["b", 7]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save("book.xlsx")
    assert glm("book.xlsx", "y ~ g", "--json").estimates == pytest.approx([1.5, 4])
    book.active["B5"] = "=3+4"
    book.save("book.xlsx")
    assert "B5 has no stored result" in glm("book.xlsx", "y ~ g").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("shop.csv 'bought ~ age'", "--family binomial"),
        ("shop.csv 'age ~ pay rate'", "'pay rate' is pay.rate"),
        ("shop.csv 'age ~ pay_rate'", "Did you mean 'pay.rate'"),
        ("shop.csv 'age ~ `[bold]x[/red]`'", "[bold]x[/red]"),
        ("shop.csv 'age ~ town' --family binomal", "Did you mean 'binomial'"),
        ("shop.csv 'age ~ town' --prop 80", "--prop must"),
        ("shop.csv 'age ~ town' --strata town", "needs --prop"),
        ("shop.csv 'age ~ town' --cutoff 0.3", "needs --family binomial"),
        ("shop.csv 'bought ~ town' --family binomial --cutoff 30", "--cutoff must"),
        ("shop.csv 'age ~ town' --positive yes", "--positive needs --family binomial"),
        ("shop.csv 'bought ~ town' --family binomial --positive Yes", "Did you mean 'yes'"),
        ("shop.csv 'cbind(age, age) ~ town' --family binomial --positive 1", "two classes"),
        ("shop.csv 'age ~ town' --sheet 1", "does not apply"),
        ("shop.csv 'age ~ town' --predictions ./shop.csv", "would overwrite the data"),
        ("shop.csv 'age ~ town' --report link.csv", "would overwrite the data"),
        ("shop.csv 'age ~ town' --predictions out --report out", "would overwrite the file of --predictions"),
        ("shop.csv 'age ~ town' --report nowhere/out.html", "no folder"),
        ("absent.csv 'y ~ x'", "no such file"),
        (". 'y ~ x'", "is a folder"),
        ("junk.xlsx 'y ~ x'", "not an Excel workbook"),
        ("junk.parquet 'y ~ x'", "not a Parquet file"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(glm, tmp_path, arguments, message):
    (tmp_path / "link.csv").hardlink_to("shop.csv")
    for name in ("junk.xlsx", "junk.parquet"):
        (tmp_path / name).write_text("junk")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcome = glm(*shlex.split(arguments))
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_predictions_name_their_rows(glm, shop, tmp_path):
    shop.loc[::7, "pay rate"] = np.nan
    (tmp_path / "gaps.csv").write_text("Title\n\n" + shop.to_csv(index=False), encoding="utf-8")
    assert glm("gaps.csv", *MODEL, "--prop", "0.5", "--seed", "1", "--predictions", "out.csv").status == 0
    written = pd.read_csv("out.csv")
    ps.set_seed(1)
    split = ps.initial_split(shop.rename(columns={"pay rate": "pay.rate"}), 0.5)
    p = ps.glm(MODEL[0], ps.training(split), "binomial").predict(ps.testing(split), type="response")
    assert written["row"].tolist() == list(p.index + 1)
    assert written["line"].tolist() == list(p.index + 4)
    assert written["actual"].tolist() == shop["bought"][p.index].tolist()
    p = p.to_numpy(float, na_value=np.nan)
    np.testing.assert_allclose(written["probability"], p)
    assert (
        written["predicted"].fillna("").tolist() == np.select([p > 0.5, p <= 0.5], ["yes", "no"], "").tolist()
    )


def test_users_text_stays_text(glm, shop, tmp_path):
    towns = {"Zürich": "<script>x</script>", "Málaga": "[red]$\\x$", "None": "\x1b[2J"}
    shop.replace(towns | {"yes": "=1+1", "no": "@<b>"}).assign(**{"=row": -1}).to_csv("odd.csv", index=False)
    outcome = glm("odd.csv", *MODEL, "--predictions", "out.csv", "--report", "out.html")
    assert "[red]$\\x$" in outcome.out
    assert "\x1b" not in outcome.out + outcome.err
    written = pd.read_csv("out.csv")
    assert set(written["actual"]) == set(written["bought"]) == {"'=1+1", "'@<b>"}
    assert set(written["X.row"]) == {-1}
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page and "@<b>" not in page
    assert all(part in page for part in ("Odds ratios", "Error matrix", "ROC curve", "Decision regions"))
    assert all(part in page for part in ("Calibration", "95 % interval", "Reference levels"))
    assert set(re.findall(r'(?:src|href)="(.{10})', page)) == {"data:image"}


def test_the_report_of_a_numeric_response(glm, tmp_path):
    assert glm("shop.csv", "age ~ pay.rate", "--family", "poisson", "--report", "out.html").err == ""
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "RMSE" in page and "Odds ratios" not in page
    assert page.count("<img") == 5


def test_a_factor_of_three_classes_is_the_first_against_the_rest(glm, shop, tmp_path):
    shop.assign(town=ps.factor(shop["town"], ["None", "Zürich", "Málaga"])).to_parquet("shop.parquet")
    outcome = glm("shop.parquet", "town ~ age", "--family", "binomial", "--json", "--report", "out.html")
    matrix = outcome.data["error_matrix"]
    assert (matrix["positive"], matrix["tp"] + matrix["fn"]) == ("not None", (shop["town"] != "None").sum())
    assert "<figcaption>ROC curve" in (tmp_path / "out.html").read_text(encoding="utf-8")
