# It takes a few minutes on two cores.
description: A small tagger on the bundled sample.
model:
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  encoder_layers: 6
  lora_rank: 16
  pair_size: 128
  pair_layers: 1
train:
  - dataset: sample
output_dir: runs/sample
epochs: 12
batch_pieces: 256
learning_rate: 3.0e-3
encoder_learning_rate: 1.0e-3
