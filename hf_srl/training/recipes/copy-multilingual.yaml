# Needs the projected corpus: hf-srl data prepare xsrl_open en de fr
description: The multilingual labeller of Daza and Frank (2019), on English, German and French.
model:
  kind: copy-seq2seq
  choose_by: bleu
  lowercase: false
  min_count: 6
  max_length: 100
  embedding_size: 300
  encoder_kind: highway
  encoder_layers: 8
  encoder_size: 300
  decoder_size: 500
  attention_size: 1024
  predicate_size: 100
  language_size: 200
  dropout: 0.1
train:
  - {dataset: hf_srl/xsrl_open, config: en, verbs_only: true}
  - {dataset: hf_srl/xsrl_open, config: de, verbs_only: true}
  - {dataset: hf_srl/xsrl_open, config: fr, verbs_only: true}
validation:
  - {dataset: hf_srl/xsrl_open, config: en, verbs_only: true, max_sentences: 500}
  - {dataset: hf_srl/xsrl_open, config: de, verbs_only: true, max_sentences: 500}
  - {dataset: hf_srl/xsrl_open, config: fr, verbs_only: true, max_sentences: 500}
output_dir: runs/copy-multilingual
epochs: 30
patience: 5
batch_size: 32  # The paper has 12 with a word_encoder.
learning_rate: 1.0e-4
warmup: 0
final_rate: 1
weight_decay: 0
max_grad_norm: 5
precision: fp32
