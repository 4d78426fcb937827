description: The copying encoder-decoder of Daza and Frank (2018), labelling English spans.
model:
  kind: copy-seq2seq
  copying: true
  lowercase: true
  min_count: 10  # The paper has 10 for CoNLL-2005 and 15 for CoNLL-2012.
  max_length: 100
  embedding_size: 100
  encoder_kind: bilstm
  encoder_layers: 2
  encoder_size: 512
  decoder_size: 512
  dropout: 0.4
train:
  - dataset: hf_srl/ewt
validation:
  - dataset: hf_srl/ewt
output_dir: runs/copy-seq2seq
epochs: 4
batch_size: 6
learning_rate: 1.0e-3
warmup: 0
final_rate: 1
weight_decay: 0
max_grad_norm: 5
precision: fp32
