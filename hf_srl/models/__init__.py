"""The models, each a Transformers ``PreTrainedModel`` with its own configuration."""

# Importing Transformers registers the models, which must not find one of them half imported.
import transformers  # noqa: F401
