"""The tagger's settings."""

from dataclasses import field
from typing import Any

from transformers import AutoConfig, PreTrainedConfig

FORMAT_VERSION = 1
# The role that tags a predicate's further words, such as "down" in "turned it down".
PREDICATE_PART = "V"


class SrlTaggerConfig(PreTrainedConfig):
    """Settings of an ``SrlTagger``.

    Attributes:
        encoder_config: The configuration of any ``AutoModel`` encoder.
        base_encoder: Set when the checkpoint holds only an adapter and the heads: the Hub id or
            folder from which the encoder and the tokenizer come.
        lora_scale: The factor on the adapter's low-rank products.
        roles: The labels that the model can give.
        unique_roles: Those that training (almost) never showed twice in a frame.
        relations: Dependency relations, predicted during training only, as an auxiliary task.
        spans: Whether arguments are spans. Otherwise they are single head words.
        head_convention: ``content`` or ``function``; ``None`` if training showed no heads.
        knows_verbs: Whether training showed which predicates are verbs.
        top_layers: How many of the encoder's last layers are concatenated for each word.
        word_layers: BiLSTM layers over the words.
        pair_layers: BiLSTM layers over the words as seen from one predicate.
        syntax_size: Width of the parent scorer whose output the role scorer sees; 0 for none.
        role_scorer: ``linear`` or ``biaffine``.
        mark_predicate: Encode the sentence again for each predicate, marked by its token type.
        crf_loss: Add the likelihood of the whole tag sequence to that of each tag.
    """

    model_type = "srl-tagger"
    sub_configs = {"encoder_config": AutoConfig}  # noqa: RUF012
    has_no_defaults_at_init = True

    encoder_config: dict | PreTrainedConfig | None = None
    format_version: int = FORMAT_VERSION
    base_encoder: str | None = None
    lora_scale: float = 2.0
    roles: list[str] = field(default_factory=lambda: [PREDICATE_PART])
    unique_roles: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    num_senses: int = 1
    num_traits: int = 1
    spans: bool = True
    head_convention: str | None = None
    knows_verbs: bool = True
    top_layers: int = 1
    word_layers: int = 0
    pair_layers: int = 2
    pair_size: int = 320
    sense_size: int = 128
    syntax_size: int = 128
    role_scorer: str = "linear"
    mark_predicate: bool = False
    crf_loss: bool = True
    dropout: float = 0.1

    def __post_init__(self, **kwargs: Any) -> None:
        if isinstance(self.encoder_config, dict):
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        super().__post_init__(**kwargs)

    @property
    def tags(self) -> list[str]:
        """The outputs of the role scorer: outside, each role's beginning, each role's inside."""
        return ["O", *(f"{prefix}-{role}" for prefix in "BI" for role in self.roles)]
