"""The words with which a description says where its author is. Python and DuckDB both read these patterns."""

PIN = "📍"
BEFORE_A_PLACE = (
    r"(?:based|living|lives?|located|residing|resides?) (?:in|near)|based out of|(?:location|based|currently in) ?:"
    r"|(?:vivo|vive|viviendo|resido|reside|residente|radicad[oa]|afincad[oa]|ubicad[oa]) en"
    r"|(?:moro|mora|morando|vivo|vivendo|residente|radicad[oa]) em"
    r"|(?:basée?|installée?|vis|vit|vivant|habite|j['’]habite) à"
    r"|(?:lebe|lebt|lebend|wohne|wohnt|wohnhaft|zu ?hause|woon|woont|wonend|woonachtig) in"
    r"|(?:vivo|vive|abito|residente|di base) a|(?:tinggal|berdomisili) di"
)
AFTER_A_PLACE = r"[- ]based|在住"
ANY = f"(?i){PIN}|{BEFORE_A_PLACE}|{AFTER_A_PLACE}"
