"""From delimited text to its rows."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from pystats.errors import DataError
from pystats.io.tables.cells import Record
from pystats.io.tables.options import Options


def records(text: str, sep: str, options: Options) -> Iterator[Record]:
    """Each row that holds something. An empty `sep` means any white space."""
    lines: Iterator[str] = islice((line[0] for line in re.finditer(".*\n|.+", text)), options.skip, None)
    reader = csv.reader(
        lines if sep else (_with_tabs(line, options.quote) for line in lines),
        delimiter=sep or "\t",
        quotechar=options.quote or None,
        quoting=csv.QUOTE_MINIMAL if options.quote else csv.QUOTE_NONE,
        skipinitialspace=options.strip_white is not False and sep != " ",
        strict=True,
    )
    line = options.skip + 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = options.skip + reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"A quoted value from line {line} on does not end where its cell does ({error}). Mend the "
            f"quotes, or pass {options.cure('quote', '')} if they are ordinary characters in this file."
        ) from None


def _with_tabs(line: str, quote: str) -> str:
    """The line with one tab for each run of white space outside quotes."""
    if not quote or quote not in line:
        return "\t".join(line.split())
    mark = re.escape(quote)
    return "\t".join(re.findall(rf"(?:{mark}[^{mark}]*{mark}|\S)+", line))
