"""Reading a filled-in sheet of either kind."""

from hf_srl.analysis.sheets import generated, testset
from hf_srl.analysis.sheets.judgements import Judgements
from hf_srl.analysis.sheets.workbooks import read_table
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.scoring.pairing import Corpus, sentences_of

_LAYOUTS = {"generated": generated.REQUIRED, "testset": testset.REQUIRED}


def read_sheet(
    corpus: Corpus,
    path: StrPath,
    translation: Corpus | None = None,
    lang: str | None = None,
    revised: StrPath | None = None,
) -> Judgements:
    """Reads a sheet back into gold sentences, ratings and scores.

    Args:
        corpus: What the sheet was exported from. So are ``translation`` and ``lang``.
        path: The sheet, as xlsx, xls, ods, CSV or TSV.
        revised: A test set's second round. Its sentences replace the first round's.

    Raises:
        SrlError: A cell is wrong or ambiguous. The message names its row.
    """
    kind, rows = read_table(path, _LAYOUTS)
    # A second round, by contrast, is empty whenever nothing was flagged.
    if not rows:
        raise SrlError(f"{path} has no rows below its column names. Check the file.")
    if kind == "generated":
        if revised is not None or translation is not None:
            raise SrlError(f"{path} rates generated sentences. Drop --revised and --translation.")
        return generated.read_generated(rows, sentences_of(corpus))
    second = [] if revised is None else read_table(revised, {kind: testset.REQUIRED})[1]
    return testset.read_testset(rows, testset.translated(corpus, translation, lang), second)
