description: >
  The default model of hf_srl, for English, German, French, Spanish and Chinese. This is its fourth
  stage, on labels that base-3-multilingual projected and that training mends.
model:
  start_from: runs/base-3-multilingual
  frozen_layers: 4
  frame_files: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
data_dir: ${HF_SRL_DATA}/ewt
train:
  - dataset: hf_srl/ewt
    weight: 1.4
  - &examples
    frame_examples: ${HF_SRL_DATA}/lexicons/propbank-frames.tar.gz
    lang: en
    max_words: 30
    weight: 0.16
    rename_roles: {ARGM-PNC: ARGM-PRP}
    without:
      - {dataset: hf_srl/ewt, split: validation}
      - {dataset: hf_srl/ewt, split: test}
  - {<<: *examples, bare_clauses: true, weight: 0.5}
  # training/project_corpora.py makes these files.
  - &ewt
    file: ${HF_SRL_PROJECTED}/ewt.de.jsonl
    weight: 0.2
    max_dropped: 0.4
    projected: true
    credit: The English Web Treebank and its PropBank labels, translated by T5. Roles projected by a model.
    licence: CC BY-SA 4.0
  - {<<: *ewt, file: "${HF_SRL_PROJECTED}/ewt.fr.jsonl"}
  - &pud
    file: ${HF_SRL_PROJECTED}/pud.de.jsonl
    weight: 0.5
    max_dropped: 0.4
    projected: true
    credit: The Parallel Universal Dependencies treebanks and their contributors. Roles projected by a model.
    licence: CC BY-SA 3.0
  - {<<: *pud, file: "${HF_SRL_PROJECTED}/pud.fr.jsonl"}
  - {<<: *pud, file: "${HF_SRL_PROJECTED}/pud.es.jsonl", weight: 1}
  - {<<: *pud, file: "${HF_SRL_PROJECTED}/pud.zh.jsonl"}
  - &ntrex
    file: ${HF_SRL_PROJECTED}/ntrex.de.jsonl
    weight: 0.35
    max_dropped: 0.4
    projected: true
    credit: NTREX (Federmann et al. 2022), from line 501. Roles projected by a model.
    licence: CC BY-SA 4.0
  - {<<: *ntrex, file: "${HF_SRL_PROJECTED}/ntrex.fr.jsonl"}
  - {<<: *ntrex, file: "${HF_SRL_PROJECTED}/ntrex.es.jsonl", weight: 1}
  - {<<: *ntrex, file: "${HF_SRL_PROJECTED}/ntrex.zh.jsonl", weight: 0.5}
  - {<<: *ntrex, file: "${HF_SRL_PROJECTED}/ntrex.zh-TW.jsonl", weight: 0.5}
  - &tatoeba
    file: ${HF_SRL_PROJECTED}/tatoeba.de.jsonl
    weight: 0.35
    max_dropped: 0.4
    projected: true
    credit: The contributors to Tatoeba. Roles projected by a model.
    licence: CC BY 2.0 FR
  - {<<: *tatoeba, file: "${HF_SRL_PROJECTED}/tatoeba.fr.jsonl"}
  - {<<: *tatoeba, file: "${HF_SRL_PROJECTED}/tatoeba.es.jsonl", weight: 0.6}
  - {<<: *tatoeba, file: "${HF_SRL_PROJECTED}/tatoeba.zh.jsonl"}
  - &tico19
    file: ${HF_SRL_PROJECTED}/tico19.zh.jsonl
    weight: 0.35
    max_dropped: 0.4
    projected: true
    credit: The translators of TICO-19. Roles projected by a model.
    licence: CC0 1.0
  - file: ${HF_SRL_PROJECTED}/sequoia.fr.jsonl
    lang: fr
    weight: 0.35
    projected: true
    credit: French Sequoia (Candito and Seddah 2012), with the automatic roles of Universal Propositions 2.0.
    licence: LGPL-LR and CDLA-Sharing-1.0
validation:
  - dataset: hf_srl/ewt
    max_sentences: 600
output_dir: runs/base-4-mended
epochs: 1
batch_pieces: 576
learning_rate: 5.0e-4
encoder_learning_rate: 2.0e-4
warmup: 0.03
precision: int8
checkpoint_steps: 750
