description: The X-SRL tagger (Daza and Frank 2020) on English alone, to be applied zero-shot.
model:
  encoder: google-bert/bert-base-multilingual-cased
  tuning: full
  # The encoder reads the sentence once for each predicate, so the role head can be shallow.
  mark_predicate: true
  pair_layers: 0
  syntax_size: 0
  crf_loss: false
train:
  - {dataset: hf_srl/xsrl, config: en}
validation:
  - {dataset: hf_srl/xsrl, config: en}
output_dir: runs/xsrl-zero-shot
epochs: 5
batch_size: 16
learning_rate: 5.0e-5
warmup: 0.1
