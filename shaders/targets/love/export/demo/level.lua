-- The level with which the demo starts.
return "{{name}}"
