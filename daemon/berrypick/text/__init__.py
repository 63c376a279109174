"""Pure functions on text: terms, stems, phrases, embeddings, hosts and URLs."""
