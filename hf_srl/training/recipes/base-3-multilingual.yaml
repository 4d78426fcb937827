description: >
  The default model of hf_srl, for English, German, French, Spanish and Chinese. This is its third
  stage, which adds projected labels to the English ones of base-1-english and base-2-examples.
model:
  start_from: runs/base-2-examples
  frozen_layers: 4
  frame_files: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
data_dir: ${HF_SRL_DATA}/ewt
train:
  - dataset: hf_srl/ewt
    weight: 1.15
  - frame_examples: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
    lang: en
    max_words: 30
    weight: 0.18
    rename_roles: {ARGM-PNC: ARGM-PRP}
    without:
      - {dataset: hf_srl/ewt, split: validation}
      - {dataset: hf_srl/ewt, split: test}
  # training/project_corpora.py makes these files.
  - &ewt
    file: ${HF_SRL_PROJECTED}/ewt.de.jsonl
    weight: 0.3
    max_dropped: 0.4
    credit: The English Web Treebank and its PropBank labels, translated by T5. Roles projected by a model.
    licence: CC BY-SA 4.0
  - {<<: *ewt, file: "${HF_SRL_PROJECTED}/ewt.fr.jsonl"}
  - &pud
    file: ${HF_SRL_PROJECTED}/pud.de.jsonl
    weight: 0.45
    max_dropped: 0.4
    credit: The Parallel Universal Dependencies treebanks and their contributors. Roles projected by a model.
    licence: CC BY-SA 3.0
  - {<<: *pud, file: "${HF_SRL_PROJECTED}/pud.fr.jsonl"}
  - {<<: *pud, file: "${HF_SRL_PROJECTED}/pud.es.jsonl"}
  - {<<: *pud, file: "${HF_SRL_PROJECTED}/pud.zh.jsonl"}
  - &ntrex
    file: ${HF_SRL_PROJECTED}/ntrex.de.jsonl
    weight: 0.34
    max_dropped: 0.4
    credit: NTREX (Federmann et al. 2022), from line 501. Roles projected by a model.
    licence: CC BY-SA 4.0
  - {<<: *ntrex, file: "${HF_SRL_PROJECTED}/ntrex.fr.jsonl"}
  - {<<: *ntrex, file: "${HF_SRL_PROJECTED}/ntrex.es.jsonl"}
  - {<<: *ntrex, file: "${HF_SRL_PROJECTED}/ntrex.zh.jsonl"}
  - {<<: *ntrex, file: "${HF_SRL_PROJECTED}/ntrex.zh-TW.jsonl"}
  - &tatoeba
    file: ${HF_SRL_PROJECTED}/tatoeba.de.jsonl
    weight: 0.34
    max_dropped: 0.4
    credit: The contributors to Tatoeba. Roles projected by a model.
    licence: CC BY 2.0 FR
  - {<<: *tatoeba, file: "${HF_SRL_PROJECTED}/tatoeba.fr.jsonl"}
  - {<<: *tatoeba, file: "${HF_SRL_PROJECTED}/tatoeba.es.jsonl"}
  - {<<: *tatoeba, file: "${HF_SRL_PROJECTED}/tatoeba.zh.jsonl"}
  - &tico19
    file: ${HF_SRL_PROJECTED}/tico19.zh.jsonl
    weight: 0.34
    max_dropped: 0.4
    credit: The translators of TICO-19. Roles projected by a model.
    licence: CC0 1.0
validation:
  - dataset: hf_srl/ewt
    max_sentences: 600
output_dir: runs/base-3-multilingual
epochs: 3
batch_pieces: 576
learning_rate: 9.0e-4
encoder_learning_rate: 3.3e-4
warmup: 0.03
precision: int8
checkpoint_steps: 1100
