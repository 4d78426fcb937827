"""Words in scripts that put no spaces between them, from ICU's dictionaries."""

from collections.abc import Callable
from itertools import pairwise

import regex
from icu4py.breakers import WordBreaker

# The inside of a character class.
UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}\p{Nl}]]"
)


_NUMERALS = "一二兩两三四五六七八九十百千萬万億亿零〇"
_CLASSIFIERS = """個个位名種种次本張张條条件隻只座家部年月天場场項项份批間间所段句首篇台臺輛辆架\
艘支片塊块杯層层歲岁屆届類类代點点組组套顆颗棵封頭头群"""
# ICU's dictionary lists these common pairs, which the treebank writes as two words.
_CHINESE_PAIR = regex.compile(
    rf"(?|(第?[{_NUMERALS}]+|[這这那哪每各該该某幾几]|[這这那哪每]一)([{_CLASSIFIERS}])"
    rf"|([{_NUMERALS}這这那])([個个本張张條条件隻只杯])(.)"
    r"|([我你您他她它][們们]?)([的是在也都有就會会想要])"
    r"|([都也就不則则這这那才更亦正卻却])([是有會会在能要])"
    r"|([^由終终關关對对至]+)([於于])|([成作稱称分改名視视列譽誉])([為为])"
    r"|(之)(一)|([^為为除罢罷不])(了)|([^目真別别有似])(的)|(.[^正現现存實实自所])([在是]))"
)
_NUMBER = regex.compile(rf"第|第?[{_NUMERALS}]+")
# The characters with which foreign names are spelled out. The dictionary knows few such names.
_SYLLABLES = regex.compile(
    "[阿埃艾愛爱安昂奧奥巴拜班邦保堡鮑鲍貝贝比彼畢毕賓宾波伯博勃布查達达戴丹道德登迪蒂丁頓顿多厄恩爾尔法凡菲費费芬"
    "佛夫弗福甫蓋盖甘岡冈戈哥格根貢贡古圭哈海罕漢汉豪赫亨洪胡華华霍基吉加賈贾傑杰捷金喀卡凱凯坎康考柯科克肯庫库奎昆"
    "拉萊莱賴赖蘭兰朗勞劳勒雷黎里利莉麗丽連连列烈林琳隆盧卢魯鲁路倫伦羅罗洛馬马瑪玛邁迈麥麦曼梅門门蒙孟米密敏明摩莫"
    "默姆穆納纳娜乃奈南內内尼妮涅寧宁紐纽努諾诺歐欧帕派潘龐庞培佩彭皮平珀普齊齐奇契恰喬乔切欽钦丘瓊琼熱热瑞若撒薩萨"
    "塞賽赛桑瑟森沙莎什施士舒斯絲丝蘇苏索塔泰坦湯汤唐特提廷圖图托脫脱瓦萬万旺威韋韦維维溫温文翁沃烏乌伍西希錫锡席夏"
    "謝谢辛欣休遜逊雅亞亚延揚扬耶葉叶伊依因英尤約约澤泽扎詹茲兹佐]{1,3}"
)
_JAPANESE_PARTICLE = regex.compile(
    "[はがをにへとでのもや]|から|まで|より|など|[にでとへ][はもの]|です|でした|[こそあど][のれ]"
)
_HIRAGANA = regex.compile(r"\p{Hiragana}+")


def split_unspaced(run: str, lang: str) -> list[str]:
    """Cuts a run of letters into words."""
    pieces = list(WordBreaker(run, lang))
    if lang == "ja":
        return _joined(pieces, _is_japanese_ending)
    words: list[str] = []
    for piece in pieces:
        pair = _CHINESE_PAIR.fullmatch(piece)
        words += filter(None, pair.groups()) if pair else [piece]
    return _joined(words, _is_one_chinese_word)


def _joined(pieces: list[str], belong_together: Callable[[str, str], bool]) -> list[str]:
    groups = [pieces[:1]]
    for left, right in pairwise(pieces):
        if belong_together(left, right):
            groups[-1].append(right)
        else:
            groups.append([right])
    return ["".join(group) for group in groups]


def _is_one_chinese_word(left: str, right: str) -> bool:
    if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
        return True
    return bool(_SYLLABLES.fullmatch(left) and _SYLLABLES.fullmatch(right))


def _is_japanese_ending(left: str, right: str) -> bool:
    """ICU cuts inflections into syllables. They are put back on their stem."""
    if _JAPANESE_PARTICLE.fullmatch(left) or _JAPANESE_PARTICLE.fullmatch(right):
        return False
    return bool(_HIRAGANA.fullmatch(right))
