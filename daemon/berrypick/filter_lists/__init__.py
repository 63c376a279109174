"""Filter lists in the format of uBlacklist: parsing, matching, import and export."""
