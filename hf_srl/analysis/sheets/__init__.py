"""Spreadsheets for human evaluation."""

from hf_srl.analysis.sheets.generated import export_generated
from hf_srl.analysis.sheets.judgements import Judgements, sheet_agreement
from hf_srl.analysis.sheets.reading import read_sheet
from hf_srl.analysis.sheets.testset import export_second_round, export_testset

__all__ = [
    "Judgements",
    "export_generated",
    "export_second_round",
    "export_testset",
    "read_sheet",
    "sheet_agreement",
]
