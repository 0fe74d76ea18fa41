import pytest

from knownfor.core.errors import InputError
from knownfor.geo.cities import find_place
from knownfor.geo.geocoder import geocode

TOWNS = {
    "Austin, TX": [
        "austin tx",
        "AUSTIN, TEXAS, USA",
        "ATX",
        "Austin, TX 78701",
        "Austin, TX | she/her",
        "lost in Austin",
    ],
    "New York City, NY": ["NYC", "New York", "new york, new york", "N.Y.C. 🗽"],
    "San Francisco, CA": ["Bay Area", "SF / Oakland"],
    "Munich, Germany": ["München", "Muenchen, Bayern", "MUNCHEN - Deutschland"],
    "London, United Kingdom": ["London", "South London", "London SW1, Europe", "Nosuchgreen, London"],
    "London, Canada": ["London, Ontario", "London ON"],
    "Washington, DC": ["Washington, D.C. area", "DC"],
    "St. Louis, MO": ["Saint Louis, Missouri"],
    "Portland, ME": ["Portland ME", "Maine, Portland", "12 Elm Rd. Portland, ME"],
    "Salem, IN": ["Salem, IN"],
    "Mumbai, India": ["Mumbai, IN", "Bombay"],
    "Hope, AR": ["Hope, AR"],
    "Stockport, United Kingdom": ["Stockport, Cheshire"],
    "Recife, Brazil": ["Recife/PE"],
    "São Paulo, Brazil": ["Sao Paulo, Brasil"],
    "Moscow, Russia": ["Москва, Россия"],
    "Yokohama, Japan": ["神奈川県横浜市在住"],
    "Cairo, Egypt": ["القاهرة، مصر"],
    "Strasbourg, France": ["Strasbourg, Alsace"],
    "Singapore": ["Singapore"],
    # Regions by their native names, and words for a kind of place.
    "Catania, Italy": ["Catania, Sicilia", "Catania (CT)"],
    "Burgos, Spain": ["Burgos, Castilla y León"],
    "Rouen, France": ["Rouen, Normandie"],
    "Kazan, Russia": ["г. Казань", "Казань, Республика Татарстан"],
    "Podolsk, Russia": ["Московская обл., г.Подольск"],
    "Putrajaya, Malaysia": ["Putrajaya Federal Territory", "Wilayah Persekutuan Putrajaya"],
    "Surabaya, Indonesia": ["Surabaya Timur", "Kota Surabaya, Jawa Timur"],
    "Turin, Italy": ["Torino"],
    "Mantua, Italy": ["Mantova, Lombardia"],
    "Frankfurt (Oder), Germany": ["Frankfurt/Oder"],
    "Halle (Saale), Germany": ["Halle (Saale)"],
    "Jakarta, Indonesia": ["East Jakarta"],
    "Tehran, Iran": ["تهران، ایران"],
    "Tokyo, Japan": ["Tokyo-to, Japan"],
    "Osaka, Japan": ["大阪府大阪市北区"],
    "Goshen, IN": ["Goshen Indiana"],
    # Addresses without spaces.
    "Musashino, Japan": ["東京都武蔵野市", "東京都武蔵野市吉祥寺本町1-2"],
    "Sapporo, Japan": ["北海道札幌市", "札幌在住", "日本 札幌"],
    "Shenzhen, China": ["中国广东省深圳市", "广东深圳"],
    "Busan, South Korea": ["부산광역시", "대한민국 부산"],
    # Cut at 30 characters.
    "Santiago de Compostela, Spain": ["Santiago de Compostela, Galici"],
    "Feira de Santana, Brazil": ["Feira de Santana, Bahia, Brasi"],
    "San Nicolás de los Garza, Mexico": ["San Nicolás de los Garza, Nuev"],
    # Neighbourhoods.
    "Palermo, Argentina": ["Palermo, Buenos Aires"],
    "Toronto, Canada": ["Scarborough, Ontario"],
    "Buenos Aires, Argentina": ["Capital Federal, Argentina"],
    "Istanbul, Turkey": ["Kadıköy, İstanbul", "Nosuchköy, İstanbul"],
    "Johannesburg, South Africa": ["Sandton", "Johannesburg, SA"],
    # Namesakes.
    "Newtown, CT": ["Newtown CT"],
    "Paris, TX": ["Paris, Texas"],
    "Amsterdam, NY": ["Amsterdam, New York"],
    "Valencia, Spain": ["Valencia 🇪🇸"],
    "Dublin, Ireland": ["Dublin 8", "Dublin | Ireland | Europe | tea"],
}
AREAS = {
    "Texas, United States": ["Texas", "TX", "Nosuchville, Texas"],
    "California, United States": ["California, USA", "SoCal"],
    "New York, United States": ["New York, USA", "Upstate New York"],
    "Louisiana, United States": ["Nosuchville, LA"],
    "Florida, United States": ["Florida"],
    "Ontario, Canada": ["Ontario, Canada"],
    "Ohio, United States": ["Ohio, Midwest"],
    "Brittany, France": ["Bretagne, France", "Nosuchville, Bretagne"],
    "Bahia, Brazil": ["Bahia"],
    "England, United Kingdom": ["Yorkshire and the Humber"],
    "United States": ["USA", "Paradise, USA"],
    "Mexico": ["México"],
}
NOWHERE = """|she/her|the|Earth|Atlantis|Hell|Hope|home in|la vida ✨ loca|Springfield|Cambridge|Georgia|NYC / LA
|Berlin, Boston|Virginia/Minnesota|Paris, Narnia|I wish I was in Paris|Boston College|born in Chicago|paris.com
|Alsace, Bretagne, Corse|Normandie, Bretagne|Bretagne, Corse
|Texas & Paris|New York and Rome|New York / Florida|Georgia, Dublin|Berlin, New York
|White House|Valencia|Valencia 🇪🇸🇻🇪|Hope 🇨🇦|20 ELY 20
|東京大学|大阪出身|Somewhere over the rainbow, Be
|bo@london.org|0.000, 0.000|123.45, 10.11|🌍""".replace("\n", "").split("|")


@pytest.mark.parametrize("name", TOWNS)
def test_towns(name):
    assert {text: geocode(text)[:2] for text in TOWNS[name]} == dict.fromkeys(TOWNS[name], (name, "town"))


@pytest.mark.parametrize("name", AREAS)
def test_an_area_is_named_and_has_no_coordinates(name):
    assert {(place.name, *place[2:]) for place in map(geocode, AREAS[name])} == {(name, None, None)}


def test_jokes_and_doubts_stay_unplaced():
    assert {text: place for text in NOWHERE if (place := geocode(text))} == {}


def test_coordinates():
    assert geocode("Austin, TX")[2:] == pytest.approx((30.27, -97.74))
    assert geocode("ÜT: 40.712,-74.006")[1:] == ("point", 40.712, -74.006)


def test_a_typed_place_is_the_likeliest_town_and_never_an_area():
    assert find_place("münchen")[0] == "Munich, Germany"
    assert find_place("Springfield")[0].startswith("Springfield, ")
    assert find_place("Québec, Canada")[1] == pytest.approx(46.8, abs=0.1)
    with pytest.raises(InputError, match="whole region"):
        find_place("Texas")
    with pytest.raises(InputError, match="no town called"):
        find_place("Nosuchville, TX")
