"""What can go wrong with a model, in words fit to show its owner."""


class ModelError(Exception):
    """A model cannot be fetched, loaded or used. The message names the remedy."""


class ModelMissingError(ModelError):
    """A model is absent or damaged, and fetching it again would mend that."""
