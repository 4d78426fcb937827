"""The real command, in its own process, when the machine or the input lets it down."""

import gzip
import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hf_srl import formats, limits
from hf_srl.cli.main import main

HF_SRL = str(Path(sys.executable).with_name("hf-srl"))
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def capped(**caps):
    def apply():
        for name, value in caps.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    return apply


@pytest.fixture
def label(toy_tagger, toy_pipeline, tmp_path, monkeypatch):
    """The words of a command that labels a few blocks of lines."""
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("".join(f"{number} swam.\n" for number in range(6000)))
    return [HF_SRL, "label", "--model", str(toy_tagger), "--lang", "en", "-i", "in.txt"]


def assert_finishes(label):
    assert main([*label[1:], "-o", "out.jsonl"]) == 0
    assert [s.words[0] for s in formats.read("out.jsonl")] == list(map(str, range(6000)))
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "out.jsonl"]


def test_a_full_disk_keeps_the_old_output_and_the_work_done(label):
    Path("out.jsonl").write_text("old")
    # Each block fits under this cap, and their sum does not.
    job = subprocess.run([*label, "-o", "out.jsonl"], preexec_fn=capped(FSIZE=600_000), **PIPES)
    (message,) = job.stderr.splitlines()
    assert job.returncode == 1 and "out.jsonl" in message and "Make room" in message
    assert Path("out.jsonl").read_text() == "old"
    assert len(list(Path("out.jsonl.unfinished").glob("*.jsonl"))) == 6
    assert_finishes(label)


def test_ctrl_c_leaves_no_output_and_the_job_resumes(label):
    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    Path("in.txt").write_text((lines := Path("in.txt").read_text()) * 20)
    job = subprocess.Popen([*label, "-o", "out.jsonl"], preexec_fn=hear_ctrl_c, **PIPES)
    while job.poll() is None and not list(Path().glob("out.jsonl.unfinished/0-*")):
        time.sleep(0.02)
    job.send_signal(signal.SIGINT)
    assert (job.communicate(), job.returncode) == (("", ""), 130)
    assert not Path("out.jsonl").exists()
    Path("in.txt").write_text(lines)
    assert_finishes(label)


def test_a_closed_pipe_ends_the_job_quietly(label):
    with subprocess.Popen(label, **PIPES) as job:
        assert json.loads(job.stdout.readline())["words"] == ["0", "swam", "."]
        job.stdout.close()
        assert (job.stderr.read(), job.wait()) == ("", 141)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "lexicon.json"])
def test_a_corrupt_checkpoint_is_one_message(toy_tagger, tmp_path, capsys, name):
    path = shutil.copytree(toy_tagger, tmp_path / "model") / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert main(["label", "Ada swam.", "--model", str(path.parent)]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert str(path.parent) in message


def test_a_warm_cache_needs_no_network_and_a_run_is_silent(base_pipeline):
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        settings = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{silent_hub.getsockname()[1]}"}
        text = "Zoe\u0308 sold\u200b the boat 👩\u200d🚀."
        job = subprocess.run([HF_SRL, "label", text], env=settings, timeout=120, **PIPES)
        silent_hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent_hub.accept()
    assert (job.returncode, job.stderr) == (0, "")
    (frame,) = json.loads(job.stdout)["frames"]
    seller = frame["arguments"][0]
    assert (frame["sense"], text[seller["char_start"] : seller["char_end"]]) == (
        "sell.01",
        text[:4],
    )


def record(words, predicates=0):
    frames = [{"predicate": position, "arguments": []} for position in range(predicates)]
    return json.dumps({"words": ["a"] * words, "frames": frames}).encode()


PAST_A_LIMIT = {
    "line.jsonl": lambda: b"{" + b" " * limits.MAX_LINE_CHARACTERS + b"}",
    "words.jsonl": lambda: record(limits.MAX_WORDS_PER_SENTENCE + 1),
    "predicates.jsonl": lambda: record(5000, limits.MAX_PREDICATES_PER_SENTENCE + 1),
    "expanding.jsonl.gz": lambda: gzip.compress((b" " * 2**20 + record(1) + b"\n") * 20) * 100,
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_in_little_memory_and_time(name, tmp_path):
    (tmp_path / name).write_bytes(PAST_A_LIMIT[name]())
    command = [HF_SRL, "convert", name, "out.jsonl", "--from", "jsonl"]
    job = subprocess.run(command, cwd=tmp_path, preexec_fn=capped(DATA=2**29, CPU=60), **PIPES)
    (message,) = job.stderr.splitlines()
    assert job.returncode == 1 and name in message and "limit" in message
    assert [path.name for path in tmp_path.iterdir()] == [name]
