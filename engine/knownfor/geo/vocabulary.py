"""The words that stand around the names of places, as `spelling.key` writes them."""

from knownfor.geo.spelling import key


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(key, names.split(",")))


PREPOSITIONS = _keys("in,near,from,outside,around,en,em,di,bei,aus")
STREETS = _keys("street,road,rd,avenue,ave,blvd,boulevard,drive,hwy,suite")
JOINERS = _keys("and,or,to,via,y,und,et,dan,ve,и,by way of")
_SMALL_WORDS = _keys(
    "the,of,de,at,based,living,live,lives,located,currently,now,just,somewhere,mostly,sunny,beautiful,vivo,moro"
)
DIRECTIONS = _keys(
    """central,upstate,north,south,east,west,northern,southern,eastern,western,northeast,northwest,southeast,southwest,
    nw,sw,se,ne,northside,southside,eastside,westside,norte,sur,sul,oeste,leste,centro,nord,sud,ouest,ost,centre,center,
    utara,selatan,timur,barat,pusat"""
)
_KINDS_OF_PLACE = _keys(
    """greater,metro,metropolitan,area,region,city,downtown,uptown,midtown,suburbs,suburban,rural,state,county,co,
    province,district,prefecture,republic,capital,federal,territory,municipality,ciudad,cidade,estado,provincia,
    distrito,municipio,departamento,zona,metropolitana,ville,stadt,citta,comune,merkez,kota,kab,kabupaten,kec,wilayah,
    persekutuan,г,гор,город,м,місто,مدينة,จ,อ,เมือง,tp"""
)
FILLER = PREPOSITIONS | _SMALL_WORDS | DIRECTIONS | _KINDS_OF_PLACE
TOO_WIDE = _keys(
    """earth,planet earth,world,the world,worldwide,europe,europa,eu,asia,africa,north america,south america,
    latin america,central america"""
)
ELSEWHERE = _keys(
    """not,never,nowhere,anywhere,except,but,between,away,far,miles,hours,wish,wishing,dream,dreams,dreaming,heart,mind,
    mentally,spiritually,formerly,former,ex,originally,born,made,left,missing,soon,previously,prev,lejos,longe,nicht,
    nacido,nacida,nascido,nascida,geboren,出身"""
)
"""They tell where someone is not, or no longer, or only in spirit."""
