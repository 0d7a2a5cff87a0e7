"""Values as people type them: one word in several spellings, and numbers with signs around them."""

import re
import unicodedata

_SYMBOLS = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF|%)"


def spelling_key(text: str) -> str:
    """The same for values that differ only in case, spaces, a last full stop or Unicode form."""
    if not text.isascii():
        visible = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
        text = unicodedata.normalize("NFKC", visible)
    return " ".join(text.casefold().split()).removesuffix(".")


def plain_number(text: str, dec: str) -> str | None:
    """A number as a spreadsheet displays it, such as ($1,200.50) or 12 %, in plain digits with a point."""
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-").replace("\u2013", "-")
    text = re.sub(rf"^([-+(]?) ?{_SYMBOLS} ?| ?{_SYMBOLS}(\)?)$", r"\1\2", text.strip().removeprefix("'"))
    if negative := re.fullmatch(r"\((.*)\)|(.*)-", text):
        text = f"-{negative[1] or negative[2]}"
    mark, group = re.escape(dec), "[ '\u2019,]" if dec == "." else "[ '\u2019.]"
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
    if not re.fullmatch(
        rf"[-+]?(?:(?:{grouped}|\d+)(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?", text, re.ASCII
    ):
        return None
    return re.sub(group, "", text).replace(dec, ".")
