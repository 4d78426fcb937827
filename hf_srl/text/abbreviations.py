"""Which words own the full stop after them, and whether a sentence may end there."""

from enum import Enum, auto
from functools import lru_cache

import regex
import sentencex


class Abbreviation(Enum):
    """What an abbreviation says of the next word."""

    LEADING = auto()  # "Dr.", "e.g.": the sentence goes on.
    OPEN = auto()  # "U.S.", "J.": it goes on, unless the next word is a typical first word.
    TRAILING = auto()  # "etc.": it ends if a capital follows.
    NUMBERING = auto()  # "No.", "fig.": an ordinary word, unless a number follows.


def _table(
    *, leading: str, open_ended: str, trailing: str, numbering: str
) -> dict[str, Abbreviation]:
    lists = zip((leading, open_ended, trailing, numbering), Abbreviation, strict=True)
    return {word: kind for words, kind in lists for word in words.split()}


# An entry in lower case matches any case. One with a capital is an ordinary word without it.
_ABBREVIATIONS = {
    "en": _table(
        leading="""mr mrs Ms dr drs prof messrs mme Rev Gen Gov Sen Rep lt Col sgt capt cmdr adm Maj
            pvt cpl brig Hon Pres supt Det insp Fr mt e.g i.e cf viz vs approx attn esp incl""",
        open_ended="""st ft jr sr inc corp ltd co bros dept univ assn ave blvd rd hwy Ste apt ph.d
            v al ca Jan feb apr jun jul aug sep sept oct nov dec Mon tue tues Wed thu thur thurs
            fri ala ariz calif colo conn fla Ga Ill kan Ky La Md Mass mich minn Mo mont neb nev
            okla Ore Pa tenn Tex Va Vt wis wyo govt Est ed eds esq mfg intl p.s""",
        trailing="etc lb lbs oz hr hrs yr yrs misc ibid",
        numbering="no nos fig figs vol vols p pp ch chap sec art eq ext tel ref op Mar Sat Sun rs",
    ),
    "de": _table(
        leading="""dr prof hr hrn fr frl st hl dipl ing med bzw ca vgl ggf evtl inkl exkl zzgl bzgl
            sog bspw insb geb gest gem lt z.b d.h v.a z.t u.u i.d.r ehem engl franz frz lat griech
            ital span russ kath ev röm vs allg eigtl mind""",
        open_ended="""nr str mio mrd tsd abs abb bd hrsg aufl jh jhd jhdt chr tel co inc jr sen std
            feb febr apr aug sep sept okt nov dez abt anm bsp kap pkt mwst dt fa gebr""",
        trailing="usw etc usf ff",
        numbering="art jan mär jun jul min max tab rd mo di mi do sa",
    ),
    "fr": _table(
        leading="M MM mme mlle dr pr prof mgr st ste cf ex env av apr boul bd vs c.-à-d",
        open_ended="j.-c janv févr avr juil oct nov déc éd coll inc jr hab tél dir trad al cie",
        trailing="etc",
        numbering="art vol p pp fig chap no sept réf",
    ),
    "es": _table(
        leading="""sr sra srta sres sras dr dra prof lic ing arq dña sto sta av avda gral excmo ilmo
            mr mrs st ej aprox vs ee cf""",
        open_ended="ud uds vd vds uu ee.uu cía ltda inc jr hab dpto depto ed tel feb oct nov dic",
        trailing="etc",
        numbering="art pág págs núm no nro vol cap fig p pp ca",
    ),
}

# Words that seldom have a capital except at the start of a sentence.
_FIRST_WORDS = {
    "en": """the a an this that these those there here it he she they we you i his her their our my
        your its but and or so yet however then now if when while after before as although because
        since in on at for with by from to of what who why how where which some many most all no
        not do does did is are was were please thanks thank also both each meanwhile""",
    "de": """der die das den dem des ein eine einen einem einer er sie es wir ich du ihr man dies
        diese dieser dieses sein seine ihre aber und oder doch denn dann danach da dort hier so
        wenn als weil in im am an auf aus bei mit nach von vor für zu zum zur seit um auch nur
        was wer wie wo warum nicht alle dabei damit daher außerdem heute jetzt""",
    "fr": """le la les l' un une des du il elle ils elles on nous vous je j' tu ce c' cet cette ces
        cela son sa ses mais et ou donc puis si quand en dans sur pour par avec après depuis au""",
    "es": """el la los las un una él ella ellos yo este esta esto estos su sus pero y o si cuando en
        con por para sin tras desde se no es fue lo al según además también""",
}
_FIRST_WORD_SETS = {lang: frozenset(words.split()) for lang, words in _FIRST_WORDS.items()}

_DOTTED_LETTERS = regex.compile(r"\p{L}{1,2}(?:\.-?\p{L}{1,2})+")
_CASED_WORD = regex.compile(r"[\p{Lu}\p{Ll}]{1,8}")
_GERMAN_ORDINAL = regex.compile(r"\d{1,3}|\d\d?\.\d\d?|[IVX]{1,5}")


def opens_sentences(word: str, lang: str) -> bool:
    """Whether a word is one of the language's function words, with a capital."""
    return word[0].isupper() and is_function_word(word.lower(), lang)


def is_function_word(word: str, lang: str) -> bool:
    return word in _FIRST_WORD_SETS.get(lang, ())


@lru_cache(maxsize=1 << 14)
def abbreviation_kind(stem: str, lang: str) -> Abbreviation | None:
    """How ``stem`` behaves before a full stop, or ``None`` if it is an ordinary word."""
    table = _ABBREVIATIONS.get(lang, {})
    if kind := table.get(stem) or table.get(stem.lower()):
        return kind
    if _DOTTED_LETTERS.fullmatch(stem):
        return Abbreviation.OPEN
    if lang == "de" and _GERMAN_ORDINAL.fullmatch(stem):
        return Abbreviation.OPEN
    if not _CASED_WORD.fullmatch(stem):
        return None
    if len(stem) == 1 and (stem.isupper() or lang == "de" or (lang == "es" and stem in "ad")):
        return Abbreviation.OPEN
    # sentencex has lists for many more languages, and shows them only by how it splits.
    if not table and len(sentencex.segment(lang, f"Xxxx {stem}. Xxxx")) == 1:
        return Abbreviation.OPEN
    return None
