description: A biaffine role scorer over BiLSTM states (after Cai et al. 2018), on one language of X-SRL.
model:
  encoder: google-bert/bert-base-multilingual-cased
  tuning: full
  word_layers: 3
  pair_layers: 0
  syntax_size: 0
  role_scorer: biaffine
  crf_loss: false
train:
  - {dataset: hf_srl/xsrl, config: de}
validation:
  - {dataset: hf_srl/xsrl, config: de}
output_dir: runs/biaffine
epochs: 10
batch_pieces: 1024
learning_rate: 1.0e-3
encoder_learning_rate: 3.0e-5
patience: 3
