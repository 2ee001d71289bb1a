-- The level that the demo shows.
return "{{name}}"
