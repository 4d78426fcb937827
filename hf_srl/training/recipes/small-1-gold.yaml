description: The first stage of the fast model of hf_srl, on gold English.
model:
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  encoder_layers: 9
  lora_rank: 64
  pair_size: 192
  frame_files: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
data_dir: ${HF_SRL_DATA}/ewt
train:
  - dataset: hf_srl/ewt
  - frame_examples: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
    lang: en
    max_words: 30
    weight: 0.2
    rename_roles: {ARGM-PNC: ARGM-PRP}
    without:
      - {dataset: hf_srl/ewt, split: validation}
      - {dataset: hf_srl/ewt, split: test}
validation:
  - dataset: hf_srl/ewt
    max_sentences: 600
output_dir: runs/small-1-gold
epochs: 5
batch_pieces: 640
learning_rate: 2.0e-3
encoder_learning_rate: 7.0e-4
warmup: 0.03
final_rate: 0.5
precision: int8
