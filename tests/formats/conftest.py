"""A small invented file in each format, with the quirks of the real ones."""

import pytest

from hf_srl import formats

# A space stands for a tab, and ~ for a space within a cell.
_COLUMN_FILES = {
    "props": """
- (A0*) *
stack (V*) *
- (A1*) (A1*)
shine * (V*)

-
-

- (A1*)
give (V*)
- (C-A1*
- *)
- (C-V*)
""",
    "conll2005": """
Otters NNS (S1(S(NP*) (MISC*) - - (A0*)
stack VBP (VP* * 01 stack (V*)
# # (NP* * - - (A1*
stones NNS *)))) * - - *)

* SYM (S1(X*)) * - -
""",
    "propbank": """
otters.xml 0 0 Otters NNS (TOP(S(NP*) - - (ARG0*)
otters.xml 0 1 like VBP (VP* liken like.01 (V*)
otters.xml 0 2 flat JJ (NP* - - (ARG1*
otters.xml 0 3 stones NNS *)))) - - *)

otters.xml 2 0 Oh UH (TOP(INTJ*)) - -

otters.xml 3 0 Give VB (TOP(VP* give give_up.07 (V*)
otters.xml 3 1 it PRP (NP*) - - (ARG1*)
otters.xml 3 2 up RP (PRT*))) - - (C-V*)
""",
    "conll2012": """
#begin~document~(bc/otters);~part~001
bc/otters 1 0 Otters NNS (TOP(S(NP*) otter - 1 Speaker#1 (NORP) (ARG0*) (3)
bc/otters 1 1 swim VBP (VP*))) swim 01 2 Speaker#1 * (V*) -

bc/otters 1 0 Oh UH (TOP(INTJ*)) - - - Speaker#2 * -

#end~document
""",
    "conll2009": """
1 Otters otter otters NNS NNP _ _ 2 2 SBJ SBJ _ _ A0 A0|A2
2 need need need VBP VBP _ _ 0 3 ROOT ROOT Y need.01 _ _
3 keepers keeper keeper NNS NNS pl pl 2 2 OBJ OBJ Y keeper.01 A1 A0

1 _ _ _ UH UH _ _ 0 0 ROOT ROOT _ _
""",
    "conll2008": """
1 Sea-otters sea-otter NNS NNS Sea sea NN 3 HMOD _ _
2 _ _ _ _ - - HYPH 1 HYPH _ _
3 _ _ _ _ otters otter NNS 4 SBJ _ A0
4 swim swim VBP VBP swim swim VBP 0 ROOT swim.01 _

1 Oh oh UH UH Oh oh UH 0 ROOT _
""",
    "xsrl": """
1 Nadan nadar VERB VERB Number=Plur 1 ROOT Y swim.01 _
2 en en ADP ADP _ 3 case _ _ AM-LOC
3 ríos río NOUN NOUN _ 1 obl _ _ _

1 Ay ay INTJ INTJ _ 1 ROOT _ _
""",
    "up1": """
#~sent_id~de-1
#~sentence-text:~Otter~schwimmen~im~See
1 Otter Otter NOUN NN _ 2 nsubj _ _ A0
2 schwimmen schwimmen VERB VVFIN _ 0 root Y swim.01 _
3-4 im _ _ _ _ _ _ _ _ _
3 in in ADP APPR _ 5 case _ _ _
4 dem der DET ART _ 5 det _ _ _
5 See See NOUN NN Case=Dat 2 nmod _ _ AM-LOC

#~sent_id~de-2
1 Ach ach INTJ ITJ _ 0 root _ _
""",
    "up1:english": """
#~newdoc~id~=~otters
#~sent_id~=~en-1
#~text~=~Give~it~up!
1 Give give VERB VB _ 0 root 0:root _ give_up.07 V
1.1 do do VERB VB _ _ _ 1:conj _ _ _
2 it it PRON PRP _ 1 obj 1:obj _ _ ARG1
3 up up ADP RP _ 1 compound:prt 1:compound SpaceAfter=No _ C-V
4 ! ! PUNCT . _ 1 punct 1:punct _ _ _

#~sent_id~=~en-2
1 Oh oh INTJ UH _ 0 root 0:root _ _\x20

#~propbank~=~no-up
1 Swim swim VERB VB _ 0 root 0:root _\x20\x20
""",
    "up2": """
#~global.columns~=~ID~UP:PRED~UP:ARGHEADS~UP:ARGSPANS
#~source_sent_id~=~conllu~hdl~otters.conllu~de-1
#~sent_id~=~de-1
#~text~=~Otter~..........
1 _ _ _
2 swim.01 A0:1|AM-LOC:5 A0:1-1|AM-LOC:3-5
3-4 _ _ _
3 _ _ _
4 _ _ _
5 be.01 _ _
""",
    "conllu": """
#~sent_id~=~de-0
1-2 Im _ _ _ _ _ _ _ _
1 In in ADP APPR _ 0 root _ _
2 dem der DET ART _ 1 det _ _

#~sent_id~=~de-1
#~text~=~Otter~schwimmen~im~See
1 Otter Otter NOUN NN _ 2 nsubj _ _
2 schwimmen schwimmen VERB VVFIN _ 0 root _ _
3-4 im _ _ _ _ _ _ _ _
3 in in ADP APPR _ 5 case _ _
4 dem der DET ART _ 5 det _ _
5 See See NOUN NN Case=Dat 2 obl _ SpaceAfter=No
""",
    "united:readme": """
#~document_id~=~7
#~sentence_id~=~3
0 Sea sea _ B-agent
1 otters otter _ I-agent
2 swim swim MOVE-SOMETHING B-V

#~document_id~=~7
0 Oh oh _
""",
    "united:span": """
0 Otters otter _ _ B-co-agent
1 swim swim GO_FORWARD bn:00000001v B-V

0 Oh oh _ _
""",
    "united:dependency": """
0 Otters otter _ _ agent
1 swim swim GO_FORWARD bn:00000001v V

0 Oh oh _ _
""",
    "united:paper": """
doc2sent1tok1 Ada_ Ada PROPN nsubj 3 _ AGENT*
doc2sent1tok2 Otter Otter PROPN flat 1 _ AGENT
doc2sent1tok3 swam swim VERB root 0 GO_FORWARD _
doc2sent1tok4 today today NOUN obl 3 _ TIME*
doc2sent1tok5 at at ADP case 6 _ TIME
doc2sent1tok6 noon noon NOUN obl 3 _ TIME*

doc2sent2tok1 Oh oh INTJ root 0 _
""",
}
_JSON_FILES = {
    "jsonl": """
{"id":"1","words":["Ada","swam"],"frames":[{"predicate":1,"arguments":[{"role":"A0","head":0}]}]}
{"words":["Oh"],"frames":[]}
""",
    "allennlp": """
{"verbs":[{"verb":"had","description":"[ARG0: We] [V: had] had","tags":["B-ARG0","B-V","O"]},\
{"verb":"had","description":"[ARG0: We] had had","tags":["B-ARG0","O","O"]}],\
"words":["We","had","had"]}
{"verbs":[],"words":["Oh"]}
""",
    "srl-s2s": """
{"seq_words":["Otters","need","keepers"],"BIO":["B-A0","B-V","B-A1"],\
"pred_sense":[1,"need","need.01","VBP"],"src_lang":"<EN>","tgt_lang":"<EN-SRL>"}
{"seq_words":["Otters","need","keepers"],"BIO":["B-A1","O","B-A0-N-V"],\
"pred_sense":[2,"keepers","keeper.01","NNS"],"src_lang":"<EN>","tgt_lang":"<EN-SRL>"}
{"seq_words":["Oh"],"BIO":["O"],"pred_sense":[-1,"-","<NO-PRED>","-"],"seq_tag_tokens":null}
{"seq_words":["Swim","now"],"BIO":["B-V","O"],"pred_sense_origin":[0,"Swim","swim.01","VB"],\
"pred_sense":[1,"schwimmen","swim.01","VVINF"],"src_lang":"<EN>","tgt_lang":"<DE-SRL>",\
"seq_tag_tokens":["(#","Jetzt","AM-TMP)","(#","schwimmen","V)"]}
{"seq_words":["Oh"],"seq_tag_tokens":["Ach"],"src_lang":"<EN>","tgt_lang":"<DE>"}
""",
}
_FILES = {
    **{
        name: text.replace(" ", "\t").replace("~", " ")[1:] + "\n" * (name != "conll2012")
        for name, text in _COLUMN_FILES.items()
    },
    **{name: text[1:] for name, text in _JSON_FILES.items()},
}


@pytest.fixture
def files():
    """The text of each file, by its format and, after a colon, its layout."""
    return _FILES


@pytest.fixture(params=_FILES)
def sample(request):
    """The format and the text of one file."""
    return request.param.partition(":")[0], _FILES[request.param]


@pytest.fixture
def read_text(tmp_path):
    def read(text, format=None):
        (tmp_path / "corpus.txt").write_bytes(text.encode())
        return list(formats.read(tmp_path / "corpus.txt", format))

    return read


@pytest.fixture
def rewrite(tmp_path):
    """Writes sentences and reads them back, with the format recognised from the content."""

    def rewrite(sentences, format, **options):
        formats.write(sentences, tmp_path / "written", format, **options)
        return list(formats.read(tmp_path / "written"))

    return rewrite
