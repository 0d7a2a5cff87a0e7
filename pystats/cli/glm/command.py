"""`pystats glm`: the whole workflow on the user's own file."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def glm(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A text, Excel, Parquet, R, Stata, SPSS or SAS file.")
    ],
    formula: Annotated[str, Argument(metavar="FORMULA", help='An R formula in quotes, such as "y ~ x + z".')],
    family: Annotated[
        str, Option(help="R's family: binomial for two classes, poisson, Gamma, ...")
    ] = "gaussian",
    link: Annotated[str | None, Option(help="Another link than the family's own, such as probit.")] = None,
    prop: Annotated[float | None, Option(help="Fit on this share of the rows, and test on the rest.")] = None,
    seed: Annotated[int | None, Option(help="R's seed for the split. Else one is drawn and printed.")] = None,
    strata: Annotated[
        str | None, Option(metavar="COLUMN", help="Split within this column's classes.")
    ] = None,
    cutoff: Annotated[
        float | None, Option(help="Predict the positive class above this probability. [default: 0.5]")
    ] = None,
    positive: Annotated[
        str | None, Option(metavar="CLASS", help="The class that sensitivity is about. Else the second.")
    ] = None,
    engine: Annotated[str, Option(help="auto, statsmodels, fast or r.")] = "auto",
    compare: Annotated[
        bool, Option("--compare", help="Also fit in R. A mismatch gives exit status 1.")
    ] = False,
    json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    predictions: Annotated[
        Path | None,
        Option(metavar="OUT.csv", help="Write predictions for the test rows, or with no split for all."),
    ] = None,
    report: Annotated[Path | None, Option(metavar="OUT.html", help="Write a self-contained report.")] = None,
    sep: Annotated[str | None, Option(help="The separator, or 'tab' or 'space'. Else it is found.")] = None,
    dec: Annotated[str | None, Option(help="The decimal mark: '.' or ','. Else it is found.")] = None,
    encoding: Annotated[
        str | None, Option(help="The file's encoding, such as cp1251. Else it is found.")
    ] = None,
    sheet: Annotated[
        str | None, Option(help="A sheet's name or number, or a table's name in an .RData file.")
    ] = None,
    skip: Annotated[int, Option(min=0, max=10**9, metavar="N", help="Skip N lines above the header.")] = 0,
    nrows: Annotated[
        int | None, Option(min=1, max=10**12, metavar="N", help="Read only the first N rows.")
    ] = None,
    na: Annotated[
        list[str] | None, Option(help="Text that means missing, besides NA. May be repeated.")
    ] = None,
    numeric: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Read values such as $1,200 or 15% as numbers.")
    ] = None,
    text: Annotated[list[str] | None, Option(metavar="COLUMN", help="Take each value as a class.")] = None,
    merge_spellings: Annotated[
        bool, Option("--merge-spellings", help="Make one class of values that differ in case or spaces.")
    ] = False,
    strip_white: Annotated[
        bool, Option("--strip-white", help="Drop the spaces around quoted text too.")
    ] = False,
    header: Annotated[
        bool | None,
        Option(
            "--header/--no-header", help="Whether the first row holds names. If not, they are V1, V2, ..."
        ),
    ] = None,
    fill: Annotated[bool, Option("--fill", help="Take a short row's last cells as empty.")] = False,
    quote: Annotated[str, Option(help="The quote character, or '' for none.")] = '"',
    comment_char: Annotated[str, Option(help="The character that starts a comment.")] = "",
) -> None:
    """Fit a model to a file, as R's glm would, and measure how well it predicts.

    Columns have R's names, so "pay rate" is pay.rate in the formula.
    """
    from pystats.cli.glm.input import as_flag, in_flags, load
    from pystats.cli.glm.output import check_targets, print_results, write_predictions
    from pystats.cli.glm.report import write_report
    from pystats.cli.glm.workflow import Plan, run
    from pystats.io.tables.options import Options

    options = Options(
        header=header,
        sep={"tab": "\t", "\\t": "\t", "space": "", None: None}.get(sep, sep),
        quote=quote,
        dec=dec,
        skip=skip,
        nrows=nrows,
        fill=fill or None,
        comment_char=comment_char,
        na_strings=["NA", *(mark.encode(errors="replace").decode() for mark in na or [])],
        strip_white=strip_white or None,
        merge_spellings=merge_spellings,
        col_classes=dict.fromkeys(numeric or [], "numeric") | dict.fromkeys(text or [], "factor"),
        file_encoding=encoding,
        find_dates=True,
        cure=as_flag,
    )
    with in_flags() as heard:
        plan = Plan(file, formula, family, link, prop, seed, strata, cutoff, positive, engine, compare)
        check_targets(plan.file, {"--predictions": predictions, "--report": report})
        results = run(plan, load(plan.file, formula, options, sheet))
        if predictions:
            write_predictions(results, predictions)
        if report:
            write_report(results, heard, report)
        print_results(results, heard(), json)
    if results.comparison is not None and not results.comparison.ok:
        raise typer.Exit(1)
