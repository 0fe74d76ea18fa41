"""Numbers, measures and labels in words, for pages, commands and the report alike."""


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def metric_name(metric: str) -> str:
    """Such as "Topic recall at 5" for topic_recall@5."""
    words = metric.replace("_", " ").replace("@", " at ").capitalize()
    return words.replace("Ndcg", "nDCG").replace("Auc", "AUC").replace("Three class", "Three-class")


def short(label: str, most: int = 28) -> str:
    return label if len(label) <= most else label[: most - 1] + "…"
