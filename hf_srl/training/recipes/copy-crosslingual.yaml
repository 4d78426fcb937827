# Needs the projected corpus: hf-srl data prepare xsrl_open en de fr
description: The cross-lingual model of Daza and Frank (2019), from English to labelled German and French.
model:
  kind: copy-seq2seq
  task: translate
  copying: false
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
  - {dataset: hf_srl/xsrl_open, config: de, verbs_only: true}
  - {dataset: hf_srl/xsrl_open, config: fr, verbs_only: true}
  - source_file: ${HF_SRL_DATA}/parallel/tatoeba/deu-eng.eng
    file: ${HF_SRL_DATA}/parallel/tatoeba/deu-eng.deu
    lang: de
    credit: Tatoeba's contributors
    licence: CC BY 2.0 FR
  - source_file: ${HF_SRL_DATA}/parallel/tatoeba/eng-fra.eng
    file: ${HF_SRL_DATA}/parallel/tatoeba/eng-fra.fra
    lang: fr
    credit: Tatoeba's contributors
    licence: CC BY 2.0 FR
validation:
  - {dataset: hf_srl/xsrl_open, config: de, verbs_only: true, max_sentences: 500}
  - {dataset: hf_srl/xsrl_open, config: fr, verbs_only: true, max_sentences: 500}
output_dir: runs/copy-crosslingual
epochs: 30
patience: 5
batch_size: 32  # The paper has 12 with a word_encoder.
learning_rate: 1.0e-4
warmup: 0
final_rate: 1
weight_decay: 0
max_grad_norm: 5
precision: fp32
