#!/usr/bin/env bash
# The scaled-down runs and the scores of docs/seq2seq.md. Results go into the working directory.
#
#     HF_SRL_DATA=DATA HF_SRL_PROJECTED=projected bash benchmarks/seq2seq_runs.sh [PART...]
set -euo pipefail
measure() { python "$(dirname "$0")/seq2seq.py" "$@"; }
quick=(--batch_size 32 --warmup 0.02 --final_rate 0.05 --data_dir "$HF_SRL_DATA/ewt")
narrow=(--model.encoder_size 128 --model.decoder_size 128)
shallow=(--model.encoder_layers 2 --model.embedding_size 96 --model.attention_size 128
  --model.predicate_size 16 --model.language_size 16 --learning_rate 6e-3 --validation '[]')
corpus() { echo "{file: '$HF_SRL_PROJECTED/ewt.$1.jsonl', verbs_only: true}"; }

references() {
  hf-srl convert "$HF_SRL_DATA/ewt/dev.gold_conll.gz" dev.jsonl
  sed -n '1~6p' dev.jsonl >dev.en.jsonl
  for lang in de fr; do hf-srl project dev.en.jsonl --tgt-lang $lang -o dev.$lang.jsonl; done
}

joint() {
  news=$HF_SRL_DATA/parallel/ntrex/newstest2019
  measure joint dev.de.jsonl --split data --lines 100 --parallel "$news"-{src.eng,ref.deu}.txt
  measure joint dev.fr.jsonl --split data --lines 100 --parallel "$news"-{src.eng,ref.fra}.txt
}

copying() {
  for copies in true false; do
    hf-srl train copy-seq2seq "${quick[@]}" "${narrow[@]}" --learning_rate 6e-3 --epochs 2 \
      --model.dropout 0.1 --validation '[]' --model.copying $copies --output_dir runs/copy-$copies
    measure runs/copy-$copies hf_srl/ewt --data-dir "$HF_SRL_DATA/ewt"
  done
}

multilingual() {
  english="{dataset: hf_srl/ewt, verbs_only: true, max_sentences: 4500}"
  hf-srl train copy-multilingual "${quick[@]}" "${narrow[@]}" "${shallow[@]}" --epochs 1 \
    --patience null --train "[$english, $(corpus de), $(corpus fr)]"
  for lang in en de fr; do measure runs/copy-multilingual dev.$lang.jsonl --split data --verbs-only; done
}

crosslingual() {
  pairs=$HF_SRL_DATA/parallel/tatoeba
  german="{source_file: '$pairs/deu-eng.eng', file: '$pairs/deu-eng.deu', lang: de, max_sentences: 3000}"
  french="{source_file: '$pairs/eng-fra.eng', file: '$pairs/eng-fra.fra', lang: fr, max_sentences: 3000}"
  hf-srl train copy-crosslingual "${quick[@]}" "${narrow[@]}" "${shallow[@]}" --epochs 1 \
    --patience null --train "[$(corpus de), $(corpus fr), $german, $french]"
  for lang in de fr; do measure runs/copy-crosslingual dev.$lang.jsonl --split data --verbs-only; done
}

for part in ${*:-references joint copying multilingual crosslingual}; do $part; done
