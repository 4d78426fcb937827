# Needs the projected corpus: hf-srl data prepare xsrl_open en de fr
description: T5, adapted to write labelled German and French in one step.
model:
  kind: joint
  translator: google-t5/t5-small
  lora_rank: 32
train:
  - {dataset: hf_srl/xsrl_open, config: de}
  - {dataset: hf_srl/xsrl_open, config: fr}
validation:
  - {dataset: hf_srl/xsrl_open, config: de, max_sentences: 200}
  - {dataset: hf_srl/xsrl_open, config: fr, max_sentences: 200}
output_dir: runs/joint
epochs: 3
batch_pieces: 512
learning_rate: 1.0e-3
warmup: 0.03
final_rate: 0.05
weight_decay: 0
