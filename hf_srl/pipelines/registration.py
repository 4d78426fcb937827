"""Makes ``transformers.pipeline`` know this package's tasks."""

import logging

from hf_srl.shipped import SHIPPED


def register(_: object) -> None:
    from transformers import AutoModel
    from transformers.pipelines import PIPELINE_REGISTRY

    from hf_srl.pipelines.srl import SrlPipeline
    from hf_srl.pipelines.translate import SrlTranslatePipeline

    default = str(SHIPPED / "base")
    for task, pipeline_class in {"srl": SrlPipeline, "srl-translate": SrlTranslatePipeline}.items():
        PIPELINE_REGISTRY.register_pipeline(
            task,
            pipeline_class,
            pt_model=AutoModel,
            default={"model": (default, None)},
            type="text",
        )
    # Transformers warns that a default model may change unnoticed. Ours is fixed by the release.
    logging.getLogger("transformers.pipelines").addFilter(
        lambda record: f"defaulted to {default} " not in record.getMessage()
    )
