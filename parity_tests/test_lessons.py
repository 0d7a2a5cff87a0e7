"""Each lesson's page: its R and its Python give the same results, and its prose quotes only those."""

import re
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import pystats as ps
import rbridge
from pystats.parity.port.answers import read_answers

ROOT = Path(__file__).parents[1]
FENCE = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
IN_R = """
local({
  before <- search()
  home <- setwd(root)
  pdf(NULL)
  on.exit({
    dev.off()
    setwd(home)
    for (name in setdiff(search(), before)) detach(name, character.only = TRUE)
  })
  suppressMessages(eval(parse(text = code)))
  lapply(wanted, function(text) as.numeric(eval(str2lang(text))))
})
"""

# For each page: R's expression, Python's, and the formats in which the prose quotes the values in turn.
CLAIMS = {
    "lesson-1-odds.md": [
        ("coef(fit)[2:3]", "ps.coef(fit)[1:]", [".5f", ".3f"]),
        ("odds[3]", "ps.odds_ratios(fit).iloc[-1, 0]", [".1%"]),
        ("dollars", "ps.tradeoff(fit, 'serviced', 'price').estimate", [".0f"]),
        ("t(wins)", "wins.table", [".0f"] * 4),
        ("c(sum(diag(wins)), max(rowSums(wins))) / 220", "wins.accuracy, wins.base_accuracy", [".1%"] * 2),
        ("1 - sum(diag(tracts)) / 506", "tracts.error_rate", [".1%"]),
        ("mean(boston$chas)", "tracts.error_rate", [".1%"]),
        ("c(tracts[2, 2], sum(tracts[2, ]))", "tracts.tp, tracts.tp + tracts.fn", [".0f"] * 2),
        ("t(probs)", "probs", []),
        (
            "c(sum(diag(trips)), max(rowSums(trips))) / 450",
            "trips.accuracy, trips.base_accuracy",
            [".1%"] * 2,
        ),
    ],
    "lesson-2-spam.md": [
        ("c(plogis(log_odds), log_odds)", "0.8, log_odds", [".1f", ".3f"]),
        ("c(qlogis(chance), chance)", "-2, chance", [".0f", ".3f"]),
        ("coef(by_length)", "ps.coef(by_length)", []),
        ("nrow(test)", "len(test)", [".0f"]),
        ("p", "p", []),
        ("c(passed$.estimate, caught$.estimate)", "passed['.estimate'], caught['.estimate']", [".0%"] * 2),
        (
            "c(0.25, diag(lower) / rowSums(lower))",
            "0.25, lower.specificity, lower.sensitivity",
            [".2f", ".1%", ".1%"],
        ),
        ("area", "curve.auc", [".3f"]),
        ("collect_metrics(final)$.estimate[2]", "ps.collect_metrics(final)['.estimate'][1]", [".3f"]),
        ("miss$.estimate", "miss['.estimate']", [".1f"]),
    ],
    "lesson-3-suv.md": [
        ("chosen", "chosen", []),
        ("nrow(train)", "len(train)", [".0f"]),
        ("coef(fit)", "ps.coef(fit)", [".3f"] * 3),
        ("t(buyers)", "buyers.table", [".0f"] * 4),
    ],
}


@pytest.mark.parametrize("page", CLAIMS)
def test_page(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    code = {
        language: "\n".join(block for kind, block in FENCE.findall(text) if kind == language)
        for language in ("r", "python")
    }
    names = {"ps": ps}
    exec(code["python"], names)
    wanted = np.array([claim[0] for claim in CLAIMS[page]])
    from_r = rbridge.run(IN_R, root=str(ROOT), code=code["r"], wanted=wanted)
    proved = set()
    for (_, python, formats), theirs in zip(CLAIMS[page], from_r, strict=True):
        ours = np.asarray(eval(python, names), dtype=float).ravel()
        np.testing.assert_allclose(ours, theirs, rtol=1e-5 if python == "probs" else 1e-7, err_msg=python)
        proved |= set(map(format, np.ravel(theirs), formats))
    prose = re.sub(r"^#.*|`.*?`|<.*?>|\]\(.*?\)", "", FENCE.sub("", text), flags=re.MULTILINE)
    quoted = re.findall(r"-?\d+(?:\.\d+)?%?", prose.replace("−", "-").replace(" %", "%"))
    assert set(quoted) == proved


@pytest.mark.parametrize("script", sorted(path.name for path in (ROOT / "examples").glob("lesson*.py")))
def test_r_agrees_in_each_script(script, tmp_path, monkeypatch):
    reports, compare = [], ps.compare

    def recorded(*arguments, **options):
        reports.append(compare(*arguments, **options))
        return reports[-1]

    monkeypatch.setattr(ps, "compare", recorded)
    monkeypatch.setattr(sys, "argv", [script, "--out", str(tmp_path)])
    runpy.run_path(str(ROOT / "examples" / script))
    assert reports and all(report.ok for report in reports)


@pytest.mark.parametrize("lesson", ["lesson1_odds", "lesson2_spam", "lesson3_suv", "lesson5_classifiers"])
def test_each_example_is_a_true_port_and_its_answers_are_current(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "data", "data")
    script, port, answers = (ROOT / "examples" / f"{lesson}.{end}" for end in ("R", "py", "json"))
    live = ps.check(script, port, record="fresh.json")
    live.assert_ok()
    assert {"fit", "prediction", "table"} <= {step.kind for step in live.steps}
    stored, fresh = (
        [step.title for step in read_answers(path).steps] for path in (answers, Path("fresh.json"))
    )
    assert stored == fresh
