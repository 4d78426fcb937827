import json
import random
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny_models import labelled
from transformers import AutoModel, AutoModelForTokenClassification

import hf_srl
from hf_srl.annotation import Dropped, Sentence
from hf_srl.models.tagger.labelling import Labeller
from hf_srl.models.tagger.layers import ResidualBiLstm
from hf_srl.models.tagger.lexicon import Lexicon
from hf_srl.models.tagger.modeling import SrlTagger
from hf_srl.models.tagger.processing import Processor
from hf_srl.models.tagger.targets import TaggerCollator
from hf_srl.training.sense_inventory import extend_lexicon


@pytest.fixture(scope="module")
def model(toy_tagger):
    return AutoModel.from_pretrained(toy_tagger)


def batch_of(model, *sentences):
    processor = Processor(model.tokenizer, model.config.encoder_config)
    windows = [window for parts in processor.windows(sentences) for window in parts]
    return TaggerCollator(processor, model.config, model.lexicon)(windows)


def allowed_tags(model, sentence):
    rows = batch_of(model, sentence)["labels"]["allowed_tags"][0]
    return [{tag for tag, ok in zip(model.config.tags, row, strict=True) if ok} for row in rows]


def test_auto_classes_load_it_and_saving_keeps_its_output(toy_tagger, model, tmp_path):
    assert isinstance(AutoModelForTokenClassification.from_pretrained(toy_tagger), SrlTagger)
    model.save_pretrained(tmp_path)
    batch = batch_of(model, labelled("Ada swam .", (1, "swim.01", {})))
    again = SrlTagger.from_pretrained(tmp_path)
    assert torch.equal(again(**batch).tag_log_probs, model(**batch).tag_log_probs)


def test_padding_does_not_reach_the_lstm_states():
    torch.manual_seed(0)
    lstm, states = ResidualBiLstm(8, 2, 0.0), torch.randn(1, 7, 8)
    padded = lstm(states, torch.arange(7)[None] < 4)[:, :4]
    assert torch.allclose(padded, lstm(states[:, :4], torch.ones(1, 4, dtype=bool)), atol=1e-6)


def test_random_weights_give_well_formed_spans_in_sentences_of_any_length(model):
    torch.manual_seed(1)
    untrained = SrlTagger(model.config).eval()
    untrained.tokenizer, untrained.lexicon = model.tokenizer, model.lexicon
    torch.nn.init.normal_(untrained.role_head.tags.weight, std=5)
    generator = random.Random(0)
    vocabulary = ["cat", "Ada", "x" * 40, "\u200b", "😀", ","]
    sentences = [
        labelled(" ".join(generator.choices(vocabulary, k=n)), *[(i, None, {}) for i in range(n)])
        for n in (1, 2, 9, 30, 90)
    ]
    spans = 0
    for result in Labeller(untrained).label((sentence, True) for sentence in sentences):
        assert [frame.predicate for frame in result.frames] == list(range(len(result.words)))
        for frame in result.frames:
            covered = [i for a in frame.arguments for i in range(a.start, a.end)]
            assert covered == sorted(set(covered) - {frame.predicate})
            assert all(0 <= a.start <= a.head < a.end <= len(result.words) for a in frame.arguments)
            spans += len(frame.arguments)
    assert spans > 100


def test_a_head_alone_leaves_the_extent_of_its_argument_open(model):
    sentence = labelled("The cat swam .", (2, "swim.01", {"ARG0": (None, None, 1)}))
    tags = allowed_tags(model, sentence)
    assert tags[0] == {"O", "B-ARG0", "I-ARG0"}
    assert tags[1] == {"B-ARG0", "I-ARG0"}


def test_an_argument_that_projection_lost_is_not_taught_as_absent(model):
    lost = [Dropped("unaligned", 2, "chase.01", "ARG1")]
    sentence = labelled("Ada chased cat", (1, "chase.01", {"ARG0": (0, 1, 0)}), dropped=lost)
    sentence.frames[0].source_predicate = 2
    tags = allowed_tags(model, sentence)
    assert tags[0] == {"B-ARG0"}
    assert tags[2] == {"O", "B-ARG1", "I-ARG1"}


def test_a_role_that_a_projection_lacks_costs_less_than_in_gold_data(model):
    frame = (2, "chase.01", {"ARG0": (0, 2, 1)})
    gold, projected = (
        model(**batch_of(model, labelled("The cat chased the dog .", frame, dropped=dropped))).loss
        for dropped in (None, [])
    )
    assert 0.1 < projected < gold / 2


def test_an_adapter_is_merged_once_whichever_way_its_weights_are_reached(toy_tagger):
    name = "encoder.encoder.layer.0.output.dense"
    factors = {"A": torch.ones(1, 64), "B": torch.ones(32, 1)}
    adapter = {f"{name}.lora_{key}.default.weight": value for key, value in factors.items()}
    for reach in (
        lambda m: m.state_dict()[f"{name}.weight"],
        lambda m: m.get_submodule(name).weight,
    ):
        tagger = SrlTagger.from_pretrained(toy_tagger)
        expected = reach(tagger) + tagger.config.lora_scale
        tagger.adopt(adapter)
        assert torch.allclose(reach(tagger), expected) and torch.allclose(reach(tagger), expected)


def test_a_span_around_its_predicate_still_has_a_finite_loss(model):
    sentence = labelled("The cat chased the dog", (2, "chase.01", {"ARG1": (0, 5, 1)}))
    assert model(**batch_of(model, sentence)).loss < 100


def test_partly_labelled_sentences_do_not_penalise_an_unlisted_predicate(model):
    complete = model(**batch_of(model, labelled("Ada swam ."))).loss
    partial = model(**batch_of(model, labelled("Ada swam .", partial=True))).loss
    assert partial < complete / 10


def test_an_unknown_verb_gets_a_sense_of_its_own_lemma(model):
    sentence = labelled("Ada whistled .", (1, None, {}))
    assert next(Labeller(model).label([(sentence, True)])).frames[0].sense == "whistle.01"


def test_a_language_with_borrowed_senses_chooses_among_known_ones():
    german = labelled("Ada kaufte Brot", (1, "buy.01", {}), lang="de")
    lexicon = extend_lexicon(Lexicon(), [german])
    assert [lexicon.names[c.sense] for c in lexicon.candidates(["kauft"], 0, "de")] == ["buy.01"]
    assert lexicon.coin_sense("pfiff", "de") is None


def test_a_phrasal_sense_needs_its_particle():
    lexicon = Lexicon({"turn.01": [], "turn_down.05": []})
    lexicon.entries = {"en": {"turn": {"turn.01": [0], "turn_down.05": [0, "down"]}}}
    assert len(lexicon.candidates(["turned", "it"], 0, "en")) == 1
    assert len(lexicon.candidates(["turned", "it", "down"], 0, "en")) == 2


def test_a_sentence_without_words_has_no_frames(model):
    assert next(Labeller(model).label([(Sentence([]), False)])).frames == []


def drop_head_weights(folder):
    weights = load_file(folder / "model.safetensors")
    kept = {name: weight.clone() for name, weight in weights.items() if "role_head" not in name}
    save_file(kept, folder / "model.safetensors", metadata={"format": "pt"})


def cut_weights_short(folder):
    path = folder / "model.safetensors"
    path.write_bytes(path.read_bytes()[:1000])


def claim_a_later_format(folder):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (drop_head_weights, "lacks .* role_head"),
        (cut_weights_short, "damaged"),
        (lambda folder: (folder / "lexicon.json").unlink(), "incomplete"),
        (claim_a_later_format, "newer hf_srl"),
    ],
)
def test_a_damaged_checkpoint_is_an_error(toy_tagger, tmp_path, damage, message):
    folder = shutil.copytree(toy_tagger, tmp_path / "model")
    damage(folder)
    with pytest.raises(hf_srl.ModelError, match=message):
        hf_srl.pipeline("srl", model=str(folder))
