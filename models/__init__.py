"""The catalogue of models, their fetching and conversion, and inference on them."""
