"""The corpora that are known by name."""

from hf_srl.corpora.conll2005 import Conll2005
from hf_srl.corpora.conll2009 import Conll2009
from hf_srl.corpora.conll2012 import Conll2012
from hf_srl.corpora.corpus import Corpus, CorpusInfo
from hf_srl.corpora.ewt import Ewt
from hf_srl.corpora.united import UnitedSrl
from hf_srl.corpora.up import UniversalPropositions
from hf_srl.corpora.xsrl import XSrl

CORPORA: dict[str, Corpus] = {
    corpus.info.name: corpus
    for corpus in (
        Conll2005(),
        Conll2009(),
        Conll2012(),
        XSrl(),
        UnitedSrl(),
        UniversalPropositions(),
        Ewt(),
    )
}

# This one is computed by hf_srl.projection, so only prepared copies are read here.
XSRL_OPEN = CorpusInfo(
    name="xsrl_open",
    title="Open X-SRL",
    summary=(
        "The English Web Treebank, machine-translated, with its PropBank labels projected "
        "automatically onto the translations. It is an openly licensed counterpart of X-SRL. "
        "Translations share their ids, and keep their `source` and what was `dropped` from it."
    ),
    credit=f"{Ewt.info.credit} The translations and their labels are model-made.",
    licence=Ewt.info.licence,
    licence_id=Ewt.info.licence_id,
)

INFOS = {name: corpus.info for name, corpus in CORPORA.items()} | {XSRL_OPEN.name: XSRL_OPEN}
