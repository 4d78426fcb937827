import json
import shutil
from functools import partial

import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny_models import labelled
from transformers import AutoModel, pipeline

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.cli.main import main
from hf_srl.errors import ModelError, SrlError
from hf_srl.models.seq2seq.evaluation import measure
from hf_srl.models.seq2seq.tasks import Task, Written, translation_tasks
from hf_srl.models.seq2seq.writer import LONGEST_SOURCE
from hf_srl.pipelines.generation import survive_round_trip
from hf_srl.pipelines.joint import JointDecoder, create_writer
from hf_srl.text import tokenize
from hf_srl.training.run_folder import RunFolder
from hf_srl.training.seq2seq import JointLearner
from hf_srl.training.seq2seq_settings import JointSettings


def check_translations(folder):
    translate = pipeline("srl-translate", model=str(folder))
    assert 'pipeline("srl-translate"' in (folder / "README.md").read_text(encoding="utf-8")
    [record], [plain], [] = translate(["The dog chased the cat .", "The cat .", ""], lang="en")
    assert (record["lang"], record["words"][:3]) == ("de", ["Die", "Dogge", "jagte"])
    [frame] = record["frames"]
    assert (frame["predicate"], frame["sense"], record["dropped"]) == (2, "chase.01", [])
    assert [(a["role"], a["text"]) for a in frame["arguments"]] == [
        ("ARG0", "Die Dogge"),
        ("ARG1", "die Katze"),
    ]
    assert record["source"]["frames"][0]["predicate"] == 2
    assert (plain["words"], plain["frames"]) == (["Die", "Katze", "."], [])
    with pytest.raises(SrlError, match="translates into de, not 'es'"):
        translate("Ada swam.", tgt_lang="es")
    with pytest.raises(SrlError, match="translates from en"):
        translate("Ada schwamm.", lang="de")


def test_the_cross_lingual_model_learns_to_translate_and_label(toy_crosslingual, toy_base):
    check_translations(toy_crosslingual)
    with pytest.raises(ModelError, match="srl-translate"):
        pipeline("srl", model=str(toy_crosslingual))


def test_a_pretrained_translator_learns_to_label(toy_joint, toy_base, toy_files):
    check_translations(toy_joint)
    tasks = list(translation_tasks(formats.read(toy_files / "de.jsonl")))
    assert measure(create_writer(AutoModel.from_pretrained(toy_joint)), tasks, 2)["bleu"] > 95


def test_the_int8_engine_writes_brackets_and_its_faults_are_decoded_again(
    toy_joint, toy_files, monkeypatch
):
    model = AutoModel.from_pretrained(toy_joint)
    tasks = list(translation_tasks(formats.read(toy_files / "de.jsonl")))
    expected = list(create_writer(model, "fp32").write(tasks))
    writer = create_writer(model)
    if writer.engine is not None:
        with monkeypatch.context() as patch:
            patch.setattr(writer, "_generated_rows", lambda jobs, *_: [[]] * len(jobs))
            same = sum(a == b for a, b in zip(writer.write(tasks), expected, strict=True))
        # Rounding changes a few of so small a model's choices.
        assert same > len(tasks) / 2
    writer.engine = lambda rows, **_: [[writer.brackets.opening, 5]] * len(rows)
    assert list(writer.write(tasks)) == expected


def test_a_loaded_adapter_saves_again_and_a_damaged_one_is_refused(toy_joint, tmp_path):
    AutoModel.from_pretrained(toy_joint).save_pretrained(tmp_path / "again")
    before, after = (load_file(f / "model.safetensors") for f in (toy_joint, tmp_path / "again"))
    assert before.keys() == after.keys()
    assert all(torch.equal(before[name].float(), after[name].float()) for name in before)
    folder = shutil.copytree(toy_joint, tmp_path / "damaged")
    save_file(
        {name: w for name, w in before.items() if "lora" not in name}, folder / "model.safetensors"
    )
    with pytest.raises(ModelError, match="damaged"):
        AutoModel.from_pretrained(folder)


@pytest.fixture(scope="module")
def subword_writer(tiny_translators, toy_files):
    settings = JointSettings(kind="joint", translator=str(tiny_translators["t5"]), lora_rank=1)
    return JointLearner(settings, [list(formats.read(toy_files / "de.jsonl"))], []).writer


def test_brackets_survive_subwords_and_keep_the_spacing(subword_writer):
    target = tokenize("Die Katze(Ada) jagte's, die Maus.", "de")
    frame = labelled("", (5, None, {"ARG0": (1, 4, 1), "ARG1": (8, 10, 9)})).frames[0]
    ids = subword_writer.target_ids(Task(target, 0, "de", target, frame))
    sentence, spans = subword_writer.read(ids[:-1], "de")
    assert sentence.text == target.text
    assert spans == [(5, 6, "V"), (1, 4, "ARG0"), (8, 10, "ARG1")]


def test_what_the_translator_cannot_spell_comes_back(subword_writer, monkeypatch):
    prompt = len(subword_writer.config.source_prefixes["de"])

    def repeat_source(inputs, *_):
        return [row[prompt:-1] for row in inputs["input_ids"].tolist()]

    monkeypatch.setattr(subword_writer, "_generate", repeat_source)
    source = tokenize("Muñoz 😀 chased the cat.", "en")
    [written] = subword_writer.write([Task(source, 2, "de")])
    assert written == Written(["Muñoz", "😀", "(#", "chased", "V)", "the", "cat", "."], source.text)


def test_each_source_frame_is_in_one_translation_or_dropped(toy_crosslingual, monkeypatch):
    roles = {"ARG0": (0, 1, 0), "ARG1": (6, 7, 6)}
    source = labelled("I a b c d e it", *((n, f"s.0{n}", roles) for n in range(1, 6)))
    answers = ["(# x ARG0) (# y V) z", "x y (# z V)", "x (# y V) z", "(# w V)", "(# w ARG0)"]
    decoder = JointDecoder(AutoModel.from_pretrained(toy_crosslingual))
    written = (Written(answer.split()) for answer in answers)
    monkeypatch.setattr(decoder.writer, "write", lambda *_, **__: written)
    long = labelled("a " * (LONGEST_SOURCE + 1), (0, "s.01", {}))
    [unwritten], (first, second) = decoder.translate([long, source], "de")

    assert (unwritten.words, [d.reason for d in unwritten.dropped]) == ([], ["sentence_too_long"])
    assert [(f.predicate, f.sense) for f in first.frames] == [(1, "s.01"), (2, "s.02")]
    assert (second.text, [f.sense for f in second.frames], second.partial) == ("w", ["s.04"], True)
    lost = [(d.predicate, d.reason) for s in (first, second) for d in s.dropped if d.role is None]
    assert lost == [(3, "word_taken"), (5, "not_written")]
    assert [d.role for d in first.dropped if d.predicate == 1] == ["ARG1"]


def test_the_round_trip_filter():
    source = tokenize("The dog chased the cat over the wall.", "en")
    back = {"gut": source.text, "nah": "The dog hunted the cat over a wall.", "fern": "It rains."}
    targets = [Sentence([word], source=source) for word in back]
    assert survive_round_trip(targets, lambda texts: map(back.get, texts)) == [True, True, False]
    assert survive_round_trip(targets, lambda texts: map(back.get, texts), 90) == [
        True,
        False,
        False,
    ]


def test_generate_keeps_what_translates_back(
    toy_crosslingual, toy_base, tmp_path, monkeypatch, capsys
):
    class Back:
        def __init__(self, tgt_lang, model, src_lang, **_):
            assert (src_lang, tgt_lang, model) == ("de", "en", "mine")

        def translate(self, texts):
            return ["The dog chased the cat ." if "jagte" in text else "No" for text in texts]

    monkeypatch.setattr("hf_srl.projection.translator.Translator", Back)
    (tmp_path / "en.txt").write_text("The dog chased the cat .\nThe cat swam .\nThe cat .\n")
    words = ["generate", "-i", tmp_path / "en.txt", "-o", tmp_path / "de.jsonl", "--lang", "en"]
    words += ["--model", toy_crosslingual, "--back-translator", "mine"]
    assert main(list(map(str, words))) == 0
    [record] = map(json.loads, (tmp_path / "de.jsonl").read_text().splitlines())
    assert record["text"] == "Die Dogge jagte die Katze ."
    assert "Kept 1 of the 2" in capsys.readouterr().err


def test_augment_reports_each_step_and_resumes(toy_files, tmp_path, capsys):
    corpus, extra = f"[{{file: {toy_files / 'en.jsonl'}}}]", toy_files / "de.jsonl"
    words = f"augment --generated {extra} --projected {extra} --steps 2 copy-seq2seq".split()
    words += [f"--train={corpus}", f"--validation={corpus}", f"--output_dir={tmp_path}"]
    words += [
        "--max_steps=1",
        "--model.encoder_size=8",
        "--model.decoder_size=8",
    ]
    assert main(words) == 0
    table = capsys.readouterr().out
    rows = [line.split()[:2] for line in table.splitlines() if line[:1] in "ngp"]
    assert rows == [["none", "0"]] + [
        [kind, n] for n in ("8", "16") for kind in ("generated", "projected")
    ]
    assert main(words) == 0
    again = capsys.readouterr()
    assert again.out == table and "Training" not in again.err
    assert main([*words, "--max_steps=2"]) == 1
    assert "another recipe" in capsys.readouterr().err


@pytest.mark.parametrize("recipe", ["copy-crosslingual", "joint"])
def test_an_interrupted_run_resumes_exactly(
    train_toy, tiny_translators, recipe, tmp_path, monkeypatch
):
    model = {"translator": tiny_translators["t5"]} if recipe == "joint" else {"dropout": 0.2}
    run = partial(train_toy, recipe, "de.jsonl", 4, model, checkpoint_steps=2, validation=[])
    seal = RunFolder.seal_checkpoint

    def seal_and_stop(*arguments):
        seal(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunFolder, "seal_checkpoint", seal_and_stop)
        run(output_dir=tmp_path / "model")
    assert (tmp_path / "model/checkpoints/checkpoint-2").is_dir()
    folders = run(output_dir=tmp_path / "model"), run()
    resumed, whole = (load_file(folder / "model.safetensors") for folder in folders)
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)
