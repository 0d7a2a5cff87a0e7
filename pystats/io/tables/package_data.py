"""The tables of R's packages."""

import pandas as pd

import rbridge
from pystats.base.hints import nearest
from pystats.base.r_code import run_r
from pystats.errors import ArgumentError, DataError

# A table may share its file with others, and is then listed as "beaver1 (beavers)".
_FETCH = """
if (!nzchar(system.file(package = package))) loadNamespace(package)
listed <- utils::data(package = package)$results[, c("Item", "Title"), drop = FALSE]
found <- list(names = as.list(sub(" .*", "", listed[, "Item"])), titles = as.list(unname(listed[, "Title"])))
if (length(name) && !is.na(place <- match(name, found$names))) {
  file <- sub(".*\\\\((.*)\\\\)", "\\\\1", listed[place, "Item"])
  utils::data(list = file, package = package, envir = box <- new.env())
  table <- as.data.frame(box[[name]])
  table[] <- lapply(table, function(column) if (is.ts(column)) as.vector(column) else column)
  found$table <- structure(table, class = "data.frame")
}
lapply(found, function(part) if (is.data.frame(part)) part else unname(part))
"""


def package_table(name: object, package: object) -> pd.DataFrame:
    """With no name, the package's list."""
    if not isinstance(name, str | None) or not isinstance(package, str):
        raise ArgumentError('name and package must be text, as in data("birthwt", package="MASS").')
    try:
        found = run_r(_FETCH, (), name=name, package=package)
    except rbridge.BridgeError as error:
        raise DataError(f"Cannot fetch a table from the R package {package}: {error}") from None
    if name is None:
        return pd.DataFrame({"title": found["titles"]}, index=found["names"])
    if "table" not in found:
        raise ArgumentError(f"The R package {package} has no table {name!r}.{nearest(name, found['names'])}")
    table: pd.DataFrame = found["table"]
    return table
