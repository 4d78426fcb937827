# Choose another with --dataset hf_srl/xsrl:fr.
description: The X-SRL tagger (Daza and Frank 2020) on one language.
model:
  encoder: google-bert/bert-base-multilingual-cased
  tuning: full
  # The encoder reads the sentence once for each predicate, so the role head can be shallow.
  mark_predicate: true
  pair_layers: 0
  syntax_size: 0
  crf_loss: false
train:
  - {dataset: hf_srl/xsrl, config: de}
validation:
  - {dataset: hf_srl/xsrl, config: de}
output_dir: runs/xsrl-monolingual
epochs: 5
batch_size: 16
learning_rate: 5.0e-5
warmup: 0.1
