# Name your sentences with --dataset FILE.
description: The default model of hf_srl, trained further on the data below.
model:
  start_from: base
train:
  - file: train.jsonl
output_dir: runs/finetune
epochs: 4
batch_pieces: 448
learning_rate: 7.0e-4
encoder_learning_rate: 2.0e-4
warmup: 0.1
