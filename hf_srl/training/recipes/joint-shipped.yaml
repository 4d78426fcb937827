description: >
  The joint model of hf_srl: T5, adapted to translate English into German or French and to bracket
  one predicate's roles as it writes.
model:
  kind: joint
  translator: google-t5/t5-small
  lora_rank: 32
# training/project_corpora.py makes these files. Their words are t5-small's own, so the adapter has
# only the brackets to learn.
train:
  - &ewt
    file: ${HF_SRL_PROJECTED}/ewt.de.jsonl
    credit: The English Web Treebank and its PropBank labels, translated by T5. Roles projected by a model.
    licence: CC BY-SA 4.0
  - {<<: *ewt, file: "${HF_SRL_PROJECTED}/ewt.fr.jsonl"}
output_dir: runs/joint
epochs: 0.42
batch_pieces: 512
learning_rate: 1.2e-3
warmup: 0.03
final_rate: 0.02
weight_decay: 0
precision: int8
checkpoint_steps: 200
