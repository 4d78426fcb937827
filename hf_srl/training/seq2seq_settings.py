"""The ``model`` section of a recipe, for the two models that write sequences."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from hf_srl.training.section import Location, Section, Share


class CopySettings(Section):
    """Keys from ``lowercase`` on are those of ``CopySeq2SeqConfig``.

    Attributes:
        task: ``label`` repeats each sentence. ``translate`` writes it from its ``source``.
        choose_by: What picks a labeller's best checkpoint: F1, or the BLEU of free decoding.
        min_count: How often a word must occur to be in the vocabulary.
        max_length: Longer target sequences are not trained on.
        glove: A text file of word vectors, from which the embeddings start.
    """

    kind: Literal["copy-seq2seq"]
    task: Literal["label", "translate"] = "label"
    arguments: Literal["auto", "heads"] = "auto"
    choose_by: Literal["f1", "bleu"] = "f1"
    min_count: PositiveInt = 10
    max_length: PositiveInt = 100
    glove: Location | None = None
    lowercase: bool = True
    copying: bool = True
    embedding_size: PositiveInt = 100
    encoder_kind: Literal["bilstm", "highway"] = "bilstm"
    encoder_layers: PositiveInt = 2
    encoder_size: Annotated[int, Field(ge=2)] = 512
    decoder_size: PositiveInt = 512
    attention_size: NonNegativeInt = 0
    predicate_size: NonNegativeInt = 0
    language_size: NonNegativeInt = 0
    word_encoder: str | None = None
    dropout: Share = 0.4

    @model_validator(mode="after")
    def _can_attend(self) -> "CopySettings":
        if not self.attention_size and self.encoder_size != self.decoder_size:
            raise ValueError("give an attention_size, or make encoder_size and decoder_size equal")
        return self


class JointSettings(Section):
    """A pretrained translator to adapt.

    Attributes:
        max_length: Longer target sequences, in subwords, are not trained on.
    """

    kind: Literal["joint"]
    translator: str = "google-t5/t5-small"
    arguments: Literal["auto", "heads"] = "auto"
    lora_rank: PositiveInt = 32
    max_length: PositiveInt = 160
