description: The second stage of the base model, which adds the examples of PropBank's frame files.
model:
  start_from: runs/base-1-english
  frame_files: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
data_dir: ${HF_SRL_DATA}/ewt
train:
  - dataset: hf_srl/ewt
  - frame_examples: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
    lang: en
    max_words: 30
    weight: 0.6
    # The older examples use the label that PRP replaced.
    rename_roles: {ARGM-PNC: ARGM-PRP}
    # Some examples were taken from the English Web Treebank.
    without:
      - {dataset: hf_srl/ewt, split: validation}
      - {dataset: hf_srl/ewt, split: test}
validation:
  - dataset: hf_srl/ewt
    max_sentences: 600
output_dir: runs/base-2-examples
epochs: 1
batch_pieces: 512
learning_rate: 1.0e-3
encoder_learning_rate: 3.5e-4
warmup: 0.04
final_rate: 0.5
precision: int8
checkpoint_steps: 600
