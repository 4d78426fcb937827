"""Makes the Auto classes load this package's models."""


def register(_: object) -> None:
    from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification

    from hf_srl.models.seq2seq.joint import JointTranslator
    from hf_srl.models.seq2seq.modeling import CopySeq2Seq
    from hf_srl.models.tagger.configuration import SrlTaggerConfig
    from hf_srl.models.tagger.modeling import SrlTagger

    for model in (SrlTagger, CopySeq2Seq, JointTranslator):
        AutoConfig.register(model.config_class.model_type, model.config_class)
        AutoModel.register(model.config_class, model)
    AutoModelForTokenClassification.register(SrlTaggerConfig, SrlTagger)
