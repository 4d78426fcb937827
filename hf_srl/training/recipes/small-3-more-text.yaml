description: >
  The fast model of hf_srl, for English, German, French, Spanish and Chinese. This is its last
  stage, which learns from the labels that the default model gives to text in those languages.
model:
  start_from: runs/small-2-distilled
  frame_files: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
data_dir: ${HF_SRL_DATA}/ewt
train:
  - dataset: hf_srl/ewt
    weight: 3.5
  - frame_examples: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
    lang: en
    bare_clauses: true
    without: &held_out
      - {dataset: hf_srl/ewt, split: validation}
      - {dataset: hf_srl/ewt, split: test}
  # training/teach_corpora.py makes these files.
  - &taught
    file: ${HF_SRL_PROJECTED}/taught.en.jsonl
    without: *held_out
    credit: >
      PropBank's examples, the Parallel Universal Dependencies treebanks, NTREX (Federmann et al.
      2022) from line 501, and Tatoeba, with their contributors. Model-labelled by base.
    licence: CC BY-SA 4.0
  - {<<: *taught, file: "${HF_SRL_PROJECTED}/taught.es.jsonl", without: [], weight: 2}
  - {<<: *taught, file: "${HF_SRL_PROJECTED}/taught.zh.jsonl", without: []}
  - {<<: *taught, file: "${HF_SRL_PROJECTED}/taught.de.jsonl", without: []}
  - {<<: *taught, file: "${HF_SRL_PROJECTED}/taught.fr.jsonl", without: []}
  - &more
    file: ${HF_SRL_PROJECTED}/taught-more.en.jsonl
    weight: 1.5
    without: *held_out
    credit: >
      PropBank's examples, TICO-19, NTREX from line 501, Tatoeba, French Sequoia (Candito and Seddah
      2012; LGPL-LR) and the English Web Treebank as T5 translates it. Model-labelled by base.
    licence: CC BY-SA 4.0
  - {<<: *more, file: "${HF_SRL_PROJECTED}/taught-more.es.jsonl", without: []}
  - {<<: *more, file: "${HF_SRL_PROJECTED}/taught-more.zh.jsonl", without: [], weight: 1}
  - {<<: *more, file: "${HF_SRL_PROJECTED}/taught-more.de.jsonl", without: [], weight: 1}
  - {<<: *more, file: "${HF_SRL_PROJECTED}/taught-more.fr.jsonl", without: [], weight: 1}
validation:
  - dataset: hf_srl/ewt
    max_sentences: 600
output_dir: runs/small-3-more-text
epochs: 1
batch_pieces: 960
learning_rate: 1.2e-3
encoder_learning_rate: 5.0e-4
warmup: 0.02
precision: int8
checkpoint_steps: 500
