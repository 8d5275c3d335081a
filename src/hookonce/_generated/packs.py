PACKS = {}
BOOK = {}
