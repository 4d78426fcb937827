"""The ``srl`` and ``srl-translate`` pipelines."""

# Importing this registers the tasks, which must not find one of them half imported.
import transformers.pipelines  # noqa: F401

from hf_srl.pipelines.srl import SrlPipeline

__all__ = ["SrlPipeline"]
