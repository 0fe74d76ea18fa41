"""The JSON formats. To add one, write a module with a `FORMAT`, and name it here. The first to know a record wins."""

from knownfor.ingest.formats import bluesky, mastodon, scrapers, twitter_v1, twitter_v2, x_archive, x_web

FORMATS = [module.FORMAT for module in (x_archive, x_web, scrapers, twitter_v2, twitter_v1, bluesky, mastodon)]
