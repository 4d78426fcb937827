"""Settings of the copying encoder-decoder, and of a pretrained translator that labels."""

from dataclasses import field

from transformers import PreTrainedConfig

FORMAT_VERSION = 1


class CopySeq2SeqConfig(PreTrainedConfig):
    """Settings of a ``CopySeq2Seq``. The defaults are those of Daza and Frank (2018).

    Attributes:
        languages: The languages that the model reads or writes.
        reads: The languages of the sources that it was trained on.
        translates_to: The languages that it was trained to translate into while labelling.
        spans: Whether arguments are spans. Otherwise they are single head words.
        head_convention: ``content`` or ``function``, for a model of head words.
        lowercase: Whether the vocabulary is in lower case.
        copying: Whether source positions compete with the vocabulary at each step.
        encoder_kind: ``bilstm``, or ``highway`` for layers that alternate in direction.
        encoder_size: Width of the encoder's states. A BiLSTM has half in each direction.
        attention_size: Width in which states are compared. With 0 they are compared as they are.
        predicate_size: Width of the embedding that marks the predicate. With 0, a ``<PRED>`` token
            before the predicate marks it.
        language_size: Width of the language embedding fed at every step; 0 for none.
        word_encoder: A frozen Transformers encoder whose word vectors join the embeddings.
        word_encoder_size: Width of those vectors.
    """

    model_type = "srl-copy-seq2seq"

    format_version: int = FORMAT_VERSION
    vocab_size: int = 8
    languages: list[str] = field(default_factory=lambda: ["en"])
    reads: list[str] = field(default_factory=lambda: ["en"])
    translates_to: list[str] = field(default_factory=list)
    spans: bool = True
    head_convention: str | None = None
    lowercase: bool = True
    copying: bool = True
    embedding_size: int = 100
    encoder_kind: str = "bilstm"
    encoder_layers: int = 2
    encoder_size: int = 512
    decoder_size: int = 512
    attention_size: int = 0
    predicate_size: int = 0
    language_size: int = 0
    word_encoder: str | None = None
    word_encoder_size: int = 0
    dropout: float = 0.4

    is_encoder_decoder: bool = True
    pad_token_id: int = 0
    decoder_start_token_id: int = 1
    eos_token_id: int = 2


class JointConfig(PreTrainedConfig):
    """Settings of a ``JointTranslator``.

    Attributes:
        translator: The Hub id or folder of the pretrained translator and its tokenizer.
        adapted_layers: The translator's linear layers that the adapter changes.
        lora_scale: The factor on the adapter's low-rank products.
        roles: The labels that close brackets, ``V`` first.
        reads: The languages of the sources that it was trained on.
        source_prefixes: For each target language, the ids that ask the translator for it.
        source_suffix: The ids that end a source.
        target_prefixes: For each target language, the ids that a translation starts with.
        spans: Whether arguments are spans. Otherwise they are single head words.
        head_convention: ``content`` or ``function``, for a model of head words.
    """

    model_type = "srl-joint"

    format_version: int = FORMAT_VERSION
    translator: str = "google-t5/t5-small"
    adapted_layers: list[str] = field(default_factory=list)
    lora_scale: float = 2.0
    roles: list[str] = field(default_factory=lambda: ["V"])
    reads: list[str] = field(default_factory=lambda: ["en"])
    source_prefixes: dict[str, list[int]] = field(default_factory=dict)
    source_suffix: list[int] = field(default_factory=list)
    target_prefixes: dict[str, list[int]] = field(default_factory=dict)
    spans: bool = True
    head_convention: str | None = None

    @property
    def translates_to(self) -> list[str]:
        return list(self.source_prefixes)
