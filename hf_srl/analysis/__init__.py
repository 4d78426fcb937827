"""Pictures, error analysis, corpus statistics and human evaluation.

Plotting, statistics and spreadsheet libraries are imported only by the functions that use them.
"""

from hf_srl.analysis.viewing import view, write_html

__all__ = ["view", "write_html"]
