{%- macro list(id, format, marker) -%}
<w:abstractNum w:abstractNumId="{{ id }}"><w:multiLevelType w:val="singleLevel"/><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="{{ format }}"/><w:lvlText w:val="{{ marker }}"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="400" w:hanging="400"/></w:pPr></w:lvl></w:abstractNum>
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{{ list(0, "bullet", "•") }}
{{ list(1, "decimal", "%1.") }}
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
{%- for part in parts %}{% if let Part::List { ordered: true, .. } = part %}
<w:num w:numId="{{ loop.index + 1 }}"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>
{%- endif %}{% endfor %}
</w:numbering>
