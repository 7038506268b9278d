"""linviz in a browser: a page in one file, and a notebook widget.

Both are a `Bridge`, which is the session without Qt, behind the JavaScript in `front/`. That paints what it is sent,
builds the controls that are described to it, and forwards events.
"""
