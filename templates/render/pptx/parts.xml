{% macro namespaces() -%}
xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"
{%- endmacro %}

{% macro tree_start() -%}
<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>
{%- endmacro %}

{% macro accents() -%}
accent1="accent1" accent2="accent2" accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"
{%- endmacro %}

{% macro fonts(set) -%}
<a:latin typeface="+{{ set }}-lt"/><a:ea typeface="+{{ set }}-ea"/><a:cs typeface="+{{ set }}-cs"/>
{%- endmacro %}

{% macro scheme(color) -%}
{% if let Some(slot) = color.theme_slot(view.theme) %}<a:schemeClr val="{{ slot }}"/>{% else %}<a:srgbClr val="{{ color.hex(view.theme) }}"/>{% endif %}
{%- endmacro %}

{% macro solid(fill) -%}
<a:solidFill>{{ scheme(fill) }}</a:solidFill>
{%- endmacro %}

{% macro place(rect) -%}
<a:off x="{{ rect.x.emu() }}" y="{{ rect.y.emu() }}"/><a:ext cx="{{ rect.w.emu() }}" cy="{{ rect.h.emu() }}"/>
{%- endmacro %}

{% macro decorative() -%}
<a:extLst><a:ext uri="{C183D7F6-B498-43B3-948B-1728B52AA6E4}"><adec:decorative xmlns:adec="http://schemas.microsoft.com/office/drawing/2017/decorative" val="1"/></a:ext></a:extLst>
{%- endmacro %}

{% macro point(at) -%}
<a:pt x="{{ at.0.hundredths() }}" y="{{ at.1.hundredths() }}"/>
{%- endmacro %}
