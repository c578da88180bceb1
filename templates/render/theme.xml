{%- macro slot(name, color) %}<a:{{ name }}><a:srgbClr val="{{ color.hex(theme) }}"/></a:{{ name }}>{% endmacro -%}
{%- macro faces() %}<a:latin typeface="{{ self::LATIN_FONT }}" panose="020B0604020202020204" pitchFamily="34" charset="0"/><a:ea typeface="{{ self::CHINESE_FONT }}"/><a:cs typeface="{{ self::LATIN_FONT }}"/><a:font script="Hans" typeface="{{ self::CHINESE_FONT }}"/>{% endmacro -%}
{%- macro plain() %}<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>{% endmacro -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="LarkPilot">
<a:themeElements>
<a:clrScheme name="LarkPilot">
{#- The master of the dark theme maps its background to the dark slots. #}
{%- if theme == Theme::Dark %}
{{ slot("dk1", Color::Surface) }}{{ slot("lt1", Color::Ink) }}{{ slot("dk2", Color::Wash) }}{{ slot("lt2", Color::Body) }}
{%- else %}
{{ slot("dk1", Color::Ink) }}{{ slot("lt1", Color::Surface) }}{{ slot("dk2", Color::Body) }}{{ slot("lt2", Color::Wash) }}
{%- endif %}
{{ slot("accent1", Color::Accent) }}{{ slot("accent2", Color::Control) }}{{ slot("accent3", Color::Amber) }}
{{ slot("accent4", Color::Night) }}{{ slot("accent5", Color::Glow) }}{{ slot("accent6", Color::Tint) }}
{{ slot("hlink", Color::Accent) }}{{ slot("folHlink", Color::Muted) }}
</a:clrScheme>
<a:fontScheme name="LarkPilot"><a:majorFont>{{ faces() }}</a:majorFont><a:minorFont>{{ faces() }}</a:minorFont></a:fontScheme>
<a:fmtScheme name="LarkPilot">
<a:fillStyleLst>{% for _ in 0..3 %}{{ plain() }}{% endfor %}</a:fillStyleLst>
<a:lnStyleLst>{% for width in [12700, 19050, 38100] %}<a:ln w="{{ width }}">{{ plain() }}</a:ln>{% endfor %}</a:lnStyleLst>
<a:effectStyleLst>{% for _ in 0..3 %}<a:effectStyle><a:effectLst/></a:effectStyle>{% endfor %}</a:effectStyleLst>
<a:bgFillStyleLst>{% for _ in 0..3 %}{{ plain() }}{% endfor %}</a:bgFillStyleLst>
</a:fmtScheme>
</a:themeElements>
</a:theme>
