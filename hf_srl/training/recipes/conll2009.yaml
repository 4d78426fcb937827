# Choose another language with --dataset hf_srl/conll2009:de.
description: The one-pass tagger on the heads of CoNLL-2009.
model:
  encoder: FacebookAI/xlm-roberta-base
  tuning: full
train:
  - {dataset: hf_srl/conll2009, config: en}
validation:
  - {dataset: hf_srl/conll2009, config: en}
output_dir: runs/conll2009
epochs: 10
batch_pieces: 1024
learning_rate: 1.0e-3
encoder_learning_rate: 3.0e-5
patience: 3
