description: The first stage of the base model, on English alone.
model:
  encoder: FacebookAI/xlm-roberta-base
  tuning: lora
  lora_rank: 40
  frozen_layers: 2
  frame_files: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
data_dir: ${HF_SRL_DATA}/ewt
train:
  - dataset: hf_srl/ewt
validation:
  - dataset: hf_srl/ewt
    max_sentences: 600
output_dir: runs/base-1-english
epochs: 2
batch_pieces: 448
learning_rate: 1.5e-3
encoder_learning_rate: 5.0e-4
warmup: 0.04
final_rate: 0.1
precision: int8
checkpoint_steps: 350
