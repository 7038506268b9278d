"""Methods that only try models and compare their losses."""
