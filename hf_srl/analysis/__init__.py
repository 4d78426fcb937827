"""Pictures, error analysis, corpus statistics and human evaluation.

Plotting, statistics and spreadsheet libraries are imported only by the functions that use them.
"""

from hf_srl.analysis.annotators import agreement
from hf_srl.analysis.matrices import attention, similarity
from hf_srl.analysis.mistakes import report
from hf_srl.analysis.statistics import stats
from hf_srl.analysis.viewing import view, write_html

__all__ = ["agreement", "attention", "report", "similarity", "stats", "view", "write_html"]
