import itertools
import random
import re

import pytest
import torch
from tiny_models import labelled

from hf_srl.annotation import Sentence
from hf_srl.formats.linearisation import read_spans
from hf_srl.models.seq2seq.constraints import BalancedBrackets, BracketIds, SameWords
from hf_srl.models.seq2seq.labelling import CopyLabeller
from hf_srl.models.seq2seq.tasks import Task, labelling_tasks
from hf_srl.models.seq2seq.vocabulary import START_ID, UNKNOWN_ID
from hf_srl.models.seq2seq.writer import LONGEST_SOURCE
from hf_srl.runtime.padding import padded

WORDS = ["the", "The", "cat", "dog", ".", "Zoë", "kayak", "(#", "V)", "\\V)", "<PRED>", "New York"]


def random_tasks(count, tgt_lang=None):
    generator = random.Random(1)
    for _ in range(count):
        words = generator.choices(WORDS, k=generator.randint(1, 8))
        yield Task(Sentence(words, lang="en"), generator.randrange(len(words)), tgt_lang)


@torch.no_grad()
def test_probabilities_and_loss_match_brute_force(random_writer):
    writer = random_writer(gain=1.5)
    model, decoder, size = writer.model, writer.model.decoder, len(writer.vocabulary)
    sentences = [
        labelled("the Zoë saw the zoë .", (2, "see.01", {"ARG0": (0, 2, 1)})),
        labelled("cat ran", (1, "run.01", {})),
    ]
    tasks = list(labelling_tasks(sentences))
    targets = [writer.target_ids(task) for task in tasks]
    assert UNKNOWN_ID not in targets[0]
    output = model(**writer.inputs(tasks), labels=padded(targets, -100))

    losses = []
    for row, (task, target) in enumerate(zip(tasks, targets, strict=True)):
        inputs = writer.inputs([task])
        source, states = inputs["input_ids"][0].tolist(), model.encoder(**inputs)[0][0]
        state = decoder.bridge(states.mean(0)).tanh()
        cell = torch.zeros_like(state)
        language = [decoder.languages(inputs["target_language"][0])] if decoder.languages else []
        for step, (previous, wanted) in enumerate(itertools.pairwise([START_ID, *target])):
            query = decoder.attention_query(state) / max(1, model.config.attention_size) ** 0.5
            weights = torch.stack([query @ model.encoder.attention_key(h) for h in states])
            context = weights.softmax(0) @ states
            embedding = decoder.words.weight[previous if previous < size else UNKNOWN_ID]
            state, cell = decoder.cell(torch.cat([embedding, *language, context]), (state, cell))
            entries = list(enumerate(decoder.output(torch.cat([state, context]))))
            for token, h in zip(source, states, strict=True):
                entries.append((token, (model.encoder.copy_key.weight @ h).tanh() @ state))
            expected = torch.zeros(output.logits.shape[-1], dtype=torch.double)
            for token, value in entries:
                expected[token] += value.double().exp()
            expected /= expected.sum()
            found = output.logits[row, step].double().exp()
            torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
            losses.append(-expected[wanted].log())
    assert output.loss.item() == pytest.approx(torch.stack(losses).mean().item(), rel=1e-3)


@pytest.mark.parametrize("copying", [True, False])
@pytest.mark.parametrize("num_beams", [1, 3])
def test_cached_search_matches_uncached(random_writer, copying, num_beams):
    writer = random_writer(copying=copying)
    steps = []
    writer.model.decoder.cell.register_forward_hook(lambda *_: steps.append(1))
    options = writer.inputs(list(random_tasks(4))) | {"num_beams": num_beams}
    options |= {"max_new_tokens": 8, "min_new_tokens": 8}
    cached = writer.model.generate(**options)
    assert len(steps) == 8
    assert torch.equal(cached, writer.model.generate(**options, use_cache=False))
    assert len(steps) == 8 + sum(range(9))


@pytest.mark.parametrize("settings", [{}, {"copying": False}, {"spans": False}])
@pytest.mark.parametrize("num_beams", [1, 3])
def test_constrained_output_is_the_input_in_brackets(random_writer, settings, num_beams):
    tasks = list(random_tasks(30))
    answers = random_writer(**settings).write(tasks, num_beams)
    for task, written in zip(tasks, answers, strict=True):
        words, spans = read_spans(written.tokens)
        assert words == task.source.words and written.complete
        assert all(a.end <= b.start for a, b in itertools.pairwise(spans))
        [verb] = [span for span in spans if span.role == "V"]
        assert verb.start <= task.predicate < verb.end
        assert settings.get("spans", True) or all(s.end == s.start + 1 for s in spans if s != verb)


@pytest.mark.parametrize(("tgt_lang", "constrained"), [(None, True), (None, False), ("de", True)])
def test_batched_equals_single(random_writer, tgt_lang, constrained):
    writer, tasks = random_writer(), list(random_tasks(6, tgt_lang))
    together = list(writer.write(tasks, constrained=constrained))
    assert together == list(writer.write(tasks, constrained=constrained, batch_size=1))


END, OPEN, VERB, ROLE, A, B = 1, 2, 3, 4, 5, 6
IDS = BracketIds(OPEN, range(VERB, ROLE + 1), END, [0])


def allowed_sequences(rule, prefix=(0,)):
    scores = rule(torch.tensor([prefix]), torch.zeros(1, 7))[0]
    assert scores.isfinite().any(), f"{prefix} is a dead end"
    for token in scores.isfinite().nonzero()[:, 0].tolist():
        if token == END:
            yield "".join(" .[VRab"[i] for i in prefix[1:])
        else:
            yield from allowed_sequences(rule, (*prefix, token))


def test_labelling_allows_exactly_the_well_formed_sequences():
    rule = SameWords(IDS, torch.tensor([[A, B, A]]), torch.tensor([3]), torch.tensor([1]), True)
    expected = "a[bVa a[bV[aR [aR[bVa [aR[bV[aR [abVa [abV[aR a[baV [aR[baV [abaV"
    assert sorted(allowed_sequences(rule)) == sorted(expected.split())


def test_translation_allows_exactly_the_balanced_sequences():
    every = ("".join(s) for n in range(1, 7) for s in itertools.product("[VRab", repeat=n))
    good = {s for s in every if re.fullmatch(r"([ab]|\[[ab]+[VR])+", s) and s.count("V") < 2}
    limit = torch.tensor([7])
    assert set(allowed_sequences(BalancedBrackets(IDS, limit, torch.tensor([True])))) == good
    plain = set(allowed_sequences(BalancedBrackets(IDS, limit, torch.tensor([False]))))
    assert plain == {sequence for sequence in good if "[" not in sequence}


def test_a_long_sentence_is_labelled_around_its_predicate(random_writer):
    predicate = 2 * LONGEST_SOURCE
    sentence = labelled("the cat " * (LONGEST_SOURCE + 20), (predicate, None, {}))
    [result] = CopyLabeller(random_writer().model).label([sentence])
    [frame] = result.frames
    assert (result.words, frame.predicate) == (sentence.words, predicate)
    marked = [a.start for a in frame.arguments] + (frame.predicate_words or [predicate])
    assert len(result.words) - LONGEST_SOURCE <= min(marked) <= max(marked) < len(result.words)


def test_attention_has_a_distribution_per_written_token(random_writer):
    source, written, weights = random_writer().attention(next(random_tasks(1)))
    assert weights.shape == (len(written), len(source))
    torch.testing.assert_close(weights.sum(1), torch.ones(len(written)))


def test_words_still_differ_after_eight_highway_layers(random_writer):
    sizes = {"encoder_kind": "highway", "encoder_layers": 8, "embedding_size": 32}
    writer = random_writer(gain=1, **sizes)
    inputs = writer.inputs([Task(Sentence([word], lang="en"), 0) for word in ("cat", "dog")])
    cat, dog = writer.model.encoder(**inputs).last_hidden_state
    assert (cat - dog).abs().max() > 0.2
