"""Running pretrained networks fast: loading, conversion, subwords and batches."""
