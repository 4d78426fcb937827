"""Interrupted, repeated and distributed runs."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from tiny_models import toy_corpus

from hf_srl import SrlError, formats
from hf_srl.cli.main import main
from hf_srl.training.provenance import full_recipe
from hf_srl.training.run import train
from hf_srl.training.run_folder import RunFolder, file_names
from hf_srl.training.trainer import RecipeTrainer

ROOT = Path(__file__).parents[2]
FILE_EVENTS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"}
# Set it to 1 to resume from every state that a run's folder goes through.
STRIDE = int(os.environ.get("HF_SRL_KILL_STRIDE", "5"))


@pytest.fixture
def recipe(toy_recipe):
    """Dropout, accumulation and a mid-epoch checkpoint make the weights depend on every state."""

    def make(model=(), **changes):
        keys = {"max_steps": 6, "checkpoint_steps": 2, "batch_size": 3, "gradient_accumulation": 2}
        return toy_recipe({"dropout": 0.2, **dict(model)}, **keys | changes)

    return make


def changed(recipe, **keys):
    return recipe.model_copy(update=keys)


def same_weights(*folders):
    first, second = (load_file(Path(folder, "model.safetensors")) for folder in folders)
    return first.keys() == second.keys() and all(torch.equal(first[k], second[k]) for k in first)


def record(folder):
    return json.loads(Path(folder, "training.json").read_text())


def interrupt(recipe, monkeypatch, after_step):
    seal = RunFolder.seal_checkpoint

    def seal_then_stop(self, step, best_step):
        seal(self, step, best_step)
        if step == after_step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunFolder, "seal_checkpoint", seal_then_stop)
        train(recipe)


def states_of(recipe, store):
    """Copies of the folder as each file operation finds it: what a kill just then would leave."""
    folder, seen, watching = Path(recipe.output_dir), [], [True]

    def watch(event, args):
        if not watching or event not in FILE_EVENTS:
            return
        watching.clear()
        state = [(name, (folder / name).stat().st_size) for name in file_names(folder)]
        if state and state not in seen[-1:]:
            shutil.copytree(folder, store / f"{len(seen):03}")
            seen.append(state)
        watching.append(True)

    sys.addaudithook(watch)
    try:
        train(recipe)
    finally:
        watching.clear()
    return sorted(store.iterdir())


def test_a_run_killed_at_any_point_resumes_to_the_same_weights(recipe, tmp_path):
    whole = recipe()
    whole = changed(whole, validation=whole.train)
    states = states_of(whole, tmp_path)
    assert len(states) > 40
    for state in states[::STRIDE]:
        for checkpoint in state.glob("checkpoints/checkpoint-*"):
            if not (checkpoint / "complete").exists():
                for path in checkpoint.iterdir():
                    os.truncate(path, path.stat().st_size // 2)
        if not RunFolder(state).is_finished:
            train(changed(whole, output_dir=str(state)))
        assert same_weights(state, whole.output_dir), state.name
        assert record(state)["best_step"] == record(whole.output_dir)["best_step"]


@pytest.mark.parametrize("model", [{"tuning": "lora"}, {"tuning": "full", "frozen_layers": 1}])
def test_resuming_in_mixed_precision_does_not_start_again(recipe, monkeypatch, capfd, model):
    whole, resumed = recipe(model, precision="int8"), recipe(model, precision="int8")
    interrupt(resumed, monkeypatch, after_step=4)
    train(whole)
    steps, step = [], RecipeTrainer.training_step
    monkeypatch.setattr(RecipeTrainer, "training_step", lambda *a: steps.append(1) or step(*a))
    assert same_weights(train(resumed), whole.output_dir)
    assert len(steps) == 2 * resumed.gradient_accumulation
    assert "Resuming from" in capfd.readouterr().err


def test_a_run_killed_after_stopping_early_does_not_train_on(recipe, monkeypatch):
    stuck = recipe(learning_rate=1e-9, encoder_learning_rate=1e-9, max_steps=20, patience=1)
    stuck = changed(stuck, validation=stuck.train)
    interrupt(stuck, monkeypatch, after_step=4)
    finished = record(train(stuck))
    assert (finished["steps"], finished["best_step"]) == (4, 2)


def test_a_changed_run_is_not_resumed(recipe, monkeypatch, tmp_path):
    corpus = tmp_path / "mine.jsonl"
    formats.write(toy_corpus(), corpus)
    run = recipe(train=[{"file": str(corpus)}])
    interrupt(run, monkeypatch, after_step=2)
    with pytest.raises(SrlError, match=r"differs in: seed\. .*--overwrite"):
        train(changed(run, seed=1))
    formats.write(toy_corpus()[1:], corpus)
    with pytest.raises(SrlError, match="differs in: the sentences"):
        train(run)
    assert same_weights(train(changed(run, overwrite=True)), train(recipe(train=run.train)))


def test_a_finished_model_stays_until_its_replacement_is_ready(recipe, monkeypatch, tmp_path):
    run = recipe()
    folder = train(run)
    assert not (folder / "checkpoints").exists()
    (folder / "notes.txt").write_text("Mine.")
    shutil.copytree(folder, tmp_path / "first")
    with pytest.raises(SrlError, match="holds a finished model"):
        train(run)
    again = changed(run, seed=1, overwrite=True)
    interrupt(again, monkeypatch, after_step=2)
    assert same_weights(folder, tmp_path / "first")
    assert not same_weights(train(again), tmp_path / "first")
    assert (folder / "notes.txt").read_text() == "Mine."


def test_folders_that_are_not_free_are_refused(recipe, tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    with pytest.raises(SrlError, match=r"is not empty: it holds README\.md"):
        train(recipe(output_dir=str(tmp_path)))
    with pytest.raises(SrlError, match="Cannot write to the folder"):
        train(recipe(output_dir=str(tmp_path / "README.md" / "model")))
    run = recipe()
    with RunFolder(run.output_dir).claimed(), pytest.raises(SrlError, match="Another process"):
        train(run)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"report_to": ["tensorbored"]}, "not an installed tracker"),
        ({"learning_rate": 1e30}, "diverged"),
        ({"hub_model_id": "user/name"}, "Add --push_to_hub"),
    ],
)
def test_a_run_that_cannot_succeed_leaves_no_model(recipe, keys, message):
    run = recipe(**keys)
    with pytest.raises(SrlError, match=message):
        train(run)
    assert not RunFolder(run.output_dir).has_model


def test_the_saved_recipe_gives_the_same_model(recipe, tmp_path, capfd):
    folder = train(recipe(description="A toy."))
    capfd.readouterr()
    assert main(["train", str(folder / "recipe.yaml"), "--output_dir", str(tmp_path)]) == 0
    assert same_weights(folder, tmp_path)
    printed = capfd.readouterr()
    assert not printed.out
    starts = [line.split()[0] for line in printed.err.splitlines()]
    assert starts == ["Training:", "Training", "toy.jsonl", "Done."]


# Imports once and forks the ranks, which is several times cheaper than launching them.
KILL_THEN_RESUME = """
import os, signal, sys
import hf_srl.training.session
from hf_srl.cli.main import main
from hf_srl.training.trainer import RecipeTrainer

save = RecipeTrainer._save_rng_state

def die_while_saving(self, folder):
    if folder.endswith("-4") and self.args.process_index == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    save(self, folder)

def start(rank, port, dies):
    if pid := os.fork():
        return pid
    os.environ.update(RANK=rank, LOCAL_RANK=rank, WORLD_SIZE="2", LOCAL_WORLD_SIZE="2")
    os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT=port)
    RecipeTrainer._save_rng_state = die_while_saving if dies else save
    sys.exit(main(["train", *sys.argv[3:]]))

first, second = [start(rank, sys.argv[1], dies=True) for rank in "01"]
assert os.waitpid(second, 0)[1] == signal.SIGKILL
os.kill(first, signal.SIGKILL)
os.waitpid(first, 0)
ranks = [start(rank, sys.argv[2], dies=False) for rank in "01"]
assert [os.waitpid(pid, 0)[1] for pid in ranks] == [0, 0]
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface, and forks")
def test_two_cpu_ranks_train_together_and_survive_a_kill_while_saving(recipe, tmp_path):
    run = recipe(gradient_accumulation=1)
    path = tmp_path / "recipe.yaml"
    path.write_text(full_recipe(changed(run, validation=run.train)))
    env = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}

    def launch(*words, output):
        command = [sys.executable, *words, str(path), "--output_dir", str(tmp_path / output)]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        return done.stderr

    log = launch(
        *("-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"),
        *("--main_process_ip", "127.0.0.1", "--main_process_port", free_port()),
        str(ROOT / "training" / "train.py"),
        output="whole",
    )
    assert record(tmp_path / "whole")["processes"] == 2
    assert log.count("with 2 processes") == log.count("Done.") == 1

    log = launch("-c", KILL_THEN_RESUME, free_port(), free_port(), output="resumed")
    assert "checkpoint-2." in log
    assert same_weights(tmp_path / "whole", tmp_path / "resumed")
