{%- import "render/pptx/parts.xml" as parts -%}
{%- macro frame(y, height) -%}
{% if paragraphs.is_none() %}<a:xfrm><a:off x="685800" y="{{ y }}"/><a:ext cx="5486400" cy="{{ height }}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{% endif %}
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<p:{% if paragraphs.is_some() %}notes{% else %}notesMaster{% endif %} {{ parts::namespaces() }}>
<p:cSld><p:spTree>{{ parts::tree_start() }}
<p:sp><p:nvSpPr><p:cNvPr id="2" name="Slide Image"/><p:cNvSpPr><a:spLocks noGrp="1" noRot="1" noChangeAspect="1"/></p:cNvSpPr><p:nvPr><p:ph type="sldImg" idx="2"/></p:nvPr></p:nvSpPr>
<p:spPr>{{ frame(685800, 3086100) }}</p:spPr></p:sp>
<p:sp><p:nvSpPr><p:cNvPr id="3" name="Notes"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="body" idx="1"/></p:nvPr></p:nvSpPr>
<p:spPr>{{ frame(4114800, 4343400) }}</p:spPr>
<p:txBody><a:bodyPr/><a:lstStyle/>
{%- for paragraph in paragraphs.iter().flatten() %}
<a:p><a:r><a:rPr lang="{{ locale }}">{{ parts::fonts("mn") }}</a:rPr><a:t>{{ paragraph }}</a:t></a:r></a:p>
{%- else %}<a:p/>{% endfor %}
</p:txBody></p:sp>
</p:spTree></p:cSld>
{%- if paragraphs.is_some() %}
<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>
</p:notes>
{%- else %}
<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" {{ parts::accents() }}/>
<p:notesStyle><a:lvl1pPr><a:defRPr sz="1200"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill>{{ parts::fonts("mn") }}</a:defRPr></a:lvl1pPr></p:notesStyle>
</p:notesMaster>
{%- endif %}
