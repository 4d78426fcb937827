description: The one-pass tagger on the spans of CoNLL-2005.
model:
  encoder: FacebookAI/roberta-base
  tuning: full
train:
  - {dataset: hf_srl/conll2005}
validation:
  - {dataset: hf_srl/conll2005}
output_dir: runs/conll2005
epochs: 10
batch_pieces: 1024
learning_rate: 1.0e-3
encoder_learning_rate: 3.0e-5
patience: 3
