"""Makes the Auto classes load this package's models."""


def register(_: object) -> None:
    from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification

    from hf_srl.models.tagger.configuration import SrlTaggerConfig
    from hf_srl.models.tagger.modeling import SrlTagger

    AutoConfig.register(SrlTaggerConfig.model_type, SrlTaggerConfig)
    AutoModel.register(SrlTaggerConfig, SrlTagger)
    AutoModelForTokenClassification.register(SrlTaggerConfig, SrlTagger)
