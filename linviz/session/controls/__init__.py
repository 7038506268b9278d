"""Which controls apply to a scene, what they show and what they do. The window and the page only build them."""
