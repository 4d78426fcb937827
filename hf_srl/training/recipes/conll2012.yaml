description: The one-pass tagger on the spans of CoNLL-2012.
model:
  encoder: FacebookAI/roberta-base
  tuning: full
train:
  - {dataset: hf_srl/conll2012, config: en}
validation:
  - {dataset: hf_srl/conll2012, config: en}
output_dir: runs/conll2012
epochs: 10
batch_pieces: 1024
learning_rate: 1.0e-3
encoder_learning_rate: 3.0e-5
patience: 3
