"""Each module here lists its cases in `CASES`. Every worker imports them all, so their libraries are imported late."""
