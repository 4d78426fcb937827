import multiprocessing
import pickle
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count, islice

import pytest
import torch
from transformers import AutoConfig, AutoModel

from hf_srl.errors import SrlError
from hf_srl.runtime import hub
from hf_srl.runtime.batching import length_batches, map_by_length
from hf_srl.runtime.cache import cached_folder
from hf_srl.runtime.encoders import Int8Encoder, TorchEncoder, load_encoder
from hf_srl.runtime.subwords import Subwords, windows
from hf_srl.runtime.workers import map_batches


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_SRL_CACHE", str(tmp_path / "cache"))


def random_encoder(kind="bert", seed=0):
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        kind, vocab_size=50, intermediate_size=64, max_position_embeddings=35, **sizes
    )
    module = AutoModel.from_config(config).eval()
    for parameter in module.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    return module


def batch(*lengths):
    ids = torch.randint(5, 50, (len(lengths), max(lengths)), generator=torch.manual_seed(1))
    mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).long()
    return ids.masked_fill(mask == 0, 1), mask


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_int8_agrees_with_torch_and_leaves_the_module_alone(kind):
    module = random_encoder(kind)
    before = {name: tensor.clone() for name, tensor in module.state_dict().items()}
    fast = load_encoder(lambda: module, module.config, device="cpu")
    plain = load_encoder(lambda: module, module.config, runtime="fp32", device="cpu")
    ids, mask = batch(3, 33, 17)
    assert isinstance(fast, Int8Encoder)
    assert (fast(ids, mask) - plain(ids, mask))[mask.bool()].abs().mean() < 0.06
    assert all(torch.equal(before[name], tensor) for name, tensor in module.state_dict().items())


def test_int8_states_do_not_depend_on_batch_mates():
    module = random_encoder()
    encoder = load_encoder(lambda: module, module.config, device="cpu")
    lengths = (5, 30, 6, 17, 33)
    ids, mask = batch(*lengths)
    together = encoder(ids, mask)
    for row, n in enumerate(lengths):
        alone = encoder(ids[row : row + 1, :n], mask[row : row + 1, :n])
        assert torch.equal(alone[0], together[row, :n])


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_workers_give_the_same_states_in_order_and_hand_their_threads_back(two_threads):
    module = random_encoder()
    encoder = load_encoder(lambda: module, module.config, device="cpu")
    batches = [batch(length, 30) for length in range(3, 12)]
    jobs = [[inputs] for inputs in batches]
    results = encoder.mapper(lambda job: (encoder(*job[0]), torch.get_num_threads()), jobs)
    for inputs, (states, threads) in zip(batches, results, strict=True):
        assert torch.equal(states, encoder(*inputs)) and threads == 1
    with pytest.raises(ZeroDivisionError):
        encoder.mapper(lambda job: 1 / job[0], [[n] for n in range(9)])
    with ThreadPoolExecutor(1) as later:
        assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == 2


def test_loading_an_engine_leaves_torch_its_threads(two_threads):
    module = random_encoder()
    load_encoder(lambda: module, module.config, device="cpu")(*batch(4))
    assert torch.get_num_threads() == 2


@pytest.mark.parametrize("sizes", [(), (1,), (2,), (9,), (7, 1), (4, 4, 4)])
def test_few_batches_are_cut_in_order_so_that_each_worker_has_one(two_threads, sizes):
    batches = [[(number, row) for row in range(size)] for number, size in enumerate(sizes)]
    parts = map_batches(list, batches)
    assert list(chain(*parts)) == list(chain(*batches)) and all(parts)
    assert len(parts) >= min(2, sum(sizes))


def test_a_warm_cache_builds_nothing_and_other_weights_get_their_own_entry():
    first, second = random_encoder(seed=0), random_encoder(seed=1)
    load_encoder(lambda: first, first.config, "key", device="cpu")
    warm = load_encoder(lambda: pytest.fail("built again"), first.config, "key", device="cpu")
    hashed = [load_encoder(lambda m=m: m, m.config, device="cpu") for m in (first, second)]
    assert torch.equal(warm(*batch(4)), hashed[0](*batch(4)))
    assert not torch.equal(warm(*batch(4)), hashed[1](*batch(4)))


def test_other_architectures_run_in_torch():
    module = random_encoder("electra")
    assert isinstance(load_encoder(lambda: module, module.config, device="cpu"), TorchEncoder)
    with pytest.raises(SrlError, match="cannot run 'electra'"):
        load_encoder(lambda: module, module.config, runtime="int8")


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_an_encoder_in_use_survives_pickling_and_forking():
    module = random_encoder()
    encoder = load_encoder(lambda: module, module.config, device="cpu")
    inputs = batch(6)
    expected = encoder(*inputs)
    assert torch.equal(pickle.loads(pickle.dumps(encoder))(*inputs), expected)

    others = [pickle.loads(pickle.dumps(encoder))]
    others[0](*inputs)
    square = torch.ones(512, 512)
    product = square @ square

    def check():
        others.clear()
        assert torch.allclose(encoder(*inputs), expected)
        assert torch.equal((square + 0) @ square, product)

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_folder_is_filled_once_and_a_failure_leaves_none():
    def fail(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    def fill(folder):
        fills.append(folder)
        time.sleep(0.1)
        (folder / "whole").touch()

    fills = []
    with pytest.raises(KeyboardInterrupt):
        cached_folder("key", fail)
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: list(cached_folder("key", fill).iterdir()), range(4)))
    assert len(fills) == 1
    assert [[path.name for path in paths] for paths in seen] == [["whole"]] * 4


def test_a_folders_fingerprint_follows_its_weights(tiny_encoder, tmp_path):
    copy = shutil.copytree(tiny_encoder, tmp_path / "copy")
    assert hub.fingerprint(copy) == hub.fingerprint(tiny_encoder)
    weights = copy / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1] + b"\x7f")
    assert hub.fingerprint(copy) != hub.fingerprint(tiny_encoder)


def test_a_model_that_the_hub_lacks_gets_one_message(hub):
    from hf_srl.runtime.hub import load_config

    with pytest.raises(SrlError, match=r"Cannot load the model 'nobody/nothing'.*hf-srl download"):
        load_config("nobody/nothing")


def test_a_folder_without_a_vocabulary_is_refused(tiny_encoder, tmp_path):
    shutil.copy(tiny_encoder / "config.json", tmp_path)
    with pytest.raises(SrlError, match="Cannot load the model in the folder"):
        hub.load_tokenizer(tmp_path)


def test_batches_keep_order_and_budget_and_read_no_more_than_a_window():
    rng = random.Random(0)
    lengths = [rng.randint(1, 60) for _ in range(200)]
    batches = list(length_batches(lengths, 50))
    assert sorted(i for b in batches for i in b) == list(range(200))
    assert all(len(b) == 1 or len(b) * max(lengths[i] for i in b) <= 50 for b in batches)
    endless = count()
    results = map_by_length(lambda b: [-n for n in b], endless, lambda n: n % 7 + 1, window=20)
    assert list(islice(results, 30)) == [-n for n in range(30)]
    assert next(endless) == 40


def test_windows_tile_every_length():
    for size in (1, 2, 7, 62):
        for length in range(200):
            cuts = windows(length, size)
            assert [n for _, first, last in cuts for n in range(first, last)] == list(range(length))
            assert all(start <= first and last <= start + size for start, first, last in cuts)


def test_every_word_gets_pieces_and_every_piece_its_own_state(tiny_encoder):
    tokenizer = hub.load_tokenizer(tiny_encoder)
    subwords = Subwords(tokenizer, hub.load_config(tiny_encoder))
    sentences = [["\u200b", "[SEP]", "New York", "x" * 90], [], ["cat", "swam", "far"] * 60]
    pieces = subwords.split(sentences)
    for words, split in zip(sentences, pieces, strict=True):
        assert len(set(split.bounds)) == len(words) + 1
        assert tokenizer.sep_token_id not in split.ids

    def echo(ids, mask):
        assert ids.shape[1] <= 64
        return ids[..., None]

    echo.device, echo.mapper = torch.device("cpu"), map
    assert [s[:, 0].tolist() for s in subwords.encode(echo, pieces)] == [p.ids for p in pieces]
