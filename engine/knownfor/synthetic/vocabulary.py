"""The words that the fictional world is made of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Field:
    name: str
    share: float
    local: float
    """The chance that a list's member comes from its curator's own city."""
    hubs: tuple[str, ...]
    """Cities where the famous gather."""
    niches: tuple[str, ...]
    list_names: tuple[str, ...]
    nouns: tuple[str, ...]
    remarks: tuple[str, ...]


FIELDS = (
    Field(
        "food",
        0.22,
        0.88,
        ("New York City",),
        ("tacos", "bbq", "coffee", "baking"),
        ("Food", "food", "Good food", "Food & drink", "{city} food", "Food: {niche}", "foodPeople", "Best {niche}"),
        ("skillet", "ladle", "pantry", "oven", "spoon", "kitchen", "crumb", "griddle"),
        (
            "Tasting menu tonight, heavy on {niche}.",
            "New recipe is up: {niche} for a crowd.",
            "The {niche} queue moved fast.",
        ),
    ),
    Field(
        "news",
        0.2,
        0.6,
        ("New York City", "Washington", "London"),
        ("weather", "business", "courts", "schools"),
        (
            "News",
            "news",
            "Local news",
            "{city} News",
            "News - {niche}",
            "Breaking news",
            "news to follow",
            "{niche} desk",
        ),
        ("ledger", "dispatch", "bulletin", "courier", "byline", "gazette", "notebook", "wire"),
        (
            "Filed my {niche} story ahead of deadline.",
            "Live {niche} coverage starts at noon.",
            "Our {niche} briefing is out.",
        ),
    ),
    Field(
        "sports",
        0.16,
        0.62,
        ("Boston", "Chicago"),
        ("soccer", "baseball", "running", "hockey"),
        (
            "Sports",
            "sports",
            "My sports list",
            "{city} sports",
            "Sports/{niche}",
            "SportsPeople",
            "{niche}",
            "sports 2",
        ),
        ("dugout", "striker", "bleacher", "whistle", "relay", "keeper", "scorer", "huddle"),
        (
            "What a finish in the {niche} final.",
            "Preseason {niche} training starts Monday.",
            "My {niche} rankings, updated.",
        ),
    ),
    Field(
        "music",
        0.14,
        0.35,
        ("Los Angeles", "Nashville", "London"),
        ("jazz", "indie", "country", "techno"),
        ("Music", "music", "Music I love", "{city} music", "{niche} music", "Music 🎵", "bands", "Música"),
        ("chord", "vinyl", "encore", "fiddle", "tempo", "reverb", "chorus", "cymbal"),
        (
            "Soundcheck done, {niche} set at nine.",
            "The new {niche} album drops Friday.",
            "Booking a {niche} tour for spring.",
        ),
    ),
    Field(
        "tech",
        0.16,
        0.25,
        ("San Francisco", "Seattle", "Austin"),
        ("startups", "security", "robotics", "design"),
        ("Tech", "tech", "My tech list 2", "{city}-Tech", "Tech & {niche}", "TechPeople", "{niche}", "tech folks"),
        ("kernel", "pixel", "socket", "compiler", "widget", "circuit", "packet", "cursor"),
        (
            "Shipped our {niche} beta today.",
            "Slides from my {niche} keynote are online.",
            "Hiring engineers for {niche}.",
        ),
    ),
    Field(
        "celebs",
        0.12,
        0.03,
        ("Los Angeles", "Los Angeles", "New York City"),
        ("film", "comedy", "fashion", "tv"),
        ("Celebs", "celebs", "CELEBS", "Fave celebs", "Celebs ✨", "celebs: {niche}", "{niche} stars", "Cool celebs"),
        ("marquee", "starlet", "cameo", "spotlight", "sequin", "matinee", "premiere", "ovation"),
        (
            "Red carpet for the {niche} awards tonight.",
            "That's a wrap on our {niche} special.",
            "Love you all, {niche} fans.",
        ),
    ),
)

# (name, country, relative size). Coordinates come from the bundled GeoNames extract.
CITIES = (
    *((name, "US", size) for name, size in [
        ("New York City", 12), ("Los Angeles", 8), ("Chicago", 7), ("San Francisco", 7), ("Houston", 5), ("Seattle", 5),
        ("Washington", 4), ("Boston", 4), ("Austin", 4), ("Denver", 4), ("Atlanta", 3), ("Dallas", 3), ("Miami", 3),
        ("Philadelphia", 2), ("Portland", 2), ("Minneapolis", 2), ("Nashville", 2), ("Phoenix", 2), ("San Diego", 1.5),
        ("Detroit", 1.5), ("New Orleans", 1.5), ("St. Louis", 1), ("Kansas City", 1), ("Salt Lake City", 1),
        ("Charlotte", 1), ("Pittsburgh", 1), ("Las Vegas", 1), ("Tampa", 1), ("Albuquerque", 0.6), ("Omaha", 0.6),
    ]),
    ("Toronto", "CA", 2), ("Vancouver", "CA", 1), ("London", "GB", 1.2), ("Berlin", "DE", 0.4), ("Sydney", "AU", 0.3),
    ("São Paulo", "BR", 0.3), ("Tokyo", "JP", 0.3),
)  # fmt: skip

ADJECTIVES = (
    "amber", "brisk", "cobalt", "dapper", "early", "fabled", "gentle", "hazel", "idle", "jaunty", "keen", "lunar",
    "mellow", "nimble", "ochre", "plucky", "quiet", "rustic", "sunny", "tidy", "umber", "velvet", "wry", "zesty",
)  # fmt: skip
EVERYDAY_NOUNS = (
    "otter", "heron", "maple", "comet", "pebble", "lantern", "meadow", "finch", "harbor", "thistle", "badger", "kite",
    "walnut", "glacier", "marmot", "puffin", "acorn", "willow", "beacon", "cricket",
)  # fmt: skip


@dataclass(frozen=True)
class Camp:
    stance: int
    subjects: tuple[str, ...]
    claims: tuple[str, ...]
    hashtags: tuple[tuple[str, float, int | None], ...]
    """Each with its weight, and the day on which it flares up; None for one that is always about."""


# The debate: should city centres be closed to cars?
CAMPS = (
    Camp(
        1,
        (
            "A car-free centre",
            "Opening the streets",
            "A walkable downtown",
            "Room for bikes and buses",
            "Calmer traffic",
        ),
        (
            "means cleaner air for our kids",
            "brings shoppers back on foot",
            "saves lives at every crossing",
            "gives buses a clear run",
            "turns asphalt into parks",
            "lets children ride to school",
            "is overdue climate action",
            "makes the evenings quiet again",
        ),
        (
            ("CarFreeCentre", 5, None),
            ("StreetsForPeople", 3, None),
            ("CleanAirNow", 1.5, None),
            ("BikeTheVote", 1, None),
            ("OpenStreetsDay", 16, 70),
            ("YesOnMeasureK", 22, 215),
            ("KeepThePlaza", 14, 320),
        ),
    ),
    Camp(
        -1,
        ("The car ban", "Closing the roads", "This war on drivers", "Ripping out parking", "The new toll cordon"),
        (
            "will bankrupt small businesses",
            "punishes working commuters",
            "just moves gridlock to the suburbs",
            "strands elderly residents",
            "is a cash grab by city hall",
            "blocks deliveries and tradespeople",
            "was forced through without consent",
            "slows every ambulance",
        ),
        (
            ("LetUsDrive", 5, None),
            ("SaveOurParking", 3, None),
            ("NoCarBan", 1.5, None),
            ("ShopsNeedCars", 1, None),
            ("GridlockGate", 20, 130),
            ("NoOnMeasureK", 22, 220),
            ("RecallTheCouncil", 14, 285),
        ),
    ),
)
SHARED_HASHTAGS = ("traffic", "CityCouncil", "downtown")
SHARED_SUBJECTS = ("The downtown plan", "The council's proposal", "This traffic scheme", "The pilot")
SHARED_CLAIMS = (
    "goes to a hearing next week",
    "is all anyone talks about",
    "has a new map out",
    "is back in the papers",
)
# What bystanders write: they pass on news of the plan, and take no side.
NEWS_OPENERS = ("", "", "Update: ", "Agenda: ", "Notice: ", "Explainer: ", "Live: ")
NEWS = (
    "Officials publish the timetable for the consultation",
    "The transport committee meets at seven, and the session is streamed",
    "Here is a map of the streets that would change",
    "A survey of households starts on Monday",
    "Questions and answers about permits and exemptions",
    "Photos from this morning's public hearing",
    "Ballot papers arrive by post next week",
    "Does anyone know where to find the minutes",
)
OPENERS = (
    "",
    "",
    "",
    "Honestly: ",
    "Once more: ",
    "Read the study. ",
    "My view? ",
    "Just left the meeting. ",
    "Look around. ",
)
CLOSERS = (
    "",
    "",
    "",
    " Call your councillor.",
    " Pass it on.",
    " It is that simple.",
    " See you Tuesday.",
    " Ask anyone.",
)
