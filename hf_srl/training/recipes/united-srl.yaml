description: The system of Conia and Navigli (2020) as UNITED-SRL trained it, on English spans.
model:
  # The paper also tries google-bert/bert-base-multilingual-cased, and both with "tuning: frozen".
  encoder: FacebookAI/xlm-roberta-base
  tuning: full
  top_layers: 4
  word_layers: 2
  pair_layers: 1
  pair_size: 512
  syntax_size: 0
  crf_loss: false
train:
  - {dataset: hf_srl/united_srl, config: en_span}
validation:
  - {dataset: hf_srl/united_srl, config: en_span}
output_dir: runs/united-srl
epochs: 20
batch_size: 32
# Up to the full rate over one epoch, then down to a tenth of it over fifteen.
encoder_learning_rate: 1.0e-5
learning_rate: 1.0e-3
warmup: 0.05
decay_until: 0.8
final_rate: 0.1
weight_decay: 0
