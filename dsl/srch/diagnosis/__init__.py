"""What can be learnt about a model by reasoning and searching together."""
