"""Maps as SVG, which the pages show and save and the report embeds. They need nothing from the network."""
