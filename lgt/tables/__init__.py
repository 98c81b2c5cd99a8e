"""Tables from CSV, TSV, Parquet and spreadsheet files. Importing this loads pandas."""

from lgt.tables.labelled import Labelled, read_labelled

__all__ = ["Labelled", "read_labelled"]
