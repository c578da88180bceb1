{%- import "render/pptx/parts.xml" as parts -%}
{%- import "render/pptx/text.xml" as text -%}
{%- macro graphic_start(id, name, shape, kind) -%}
<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{{ id }}" name="{{ name }} {{ id }}" descr="{{ shape.alt }}"/><p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr/></p:nvGraphicFramePr>
<p:xfrm>{{ parts::place(shape.rect) }}</p:xfrm>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/{{ kind }}">
{%- endmacro -%}
{%- macro style(size, bold, color, set) -%}
<a:lvl1pPr marL="0" indent="0" algn="l"><a:buNone/><a:defRPr sz="{{ size }}" b="{{ bold }}">{{ parts::solid(color) }}{{ parts::fonts(set) }}</a:defRPr></a:lvl1pPr>
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{%- match part %}
{%- when Part::Master { .. } %}
<p:sldMaster {{ parts::namespaces() }}><p:cSld>
{%- when Part::Layout { name } %}
<p:sldLayout {{ parts::namespaces() }} preserve="1" userDrawn="1"><p:cSld name="{{ name }}">
{%- when Part::Slide { .. } %}
<p:sld {{ parts::namespaces() }}><p:cSld>
{%- endmatch %}
{%- if !self.is_slide() %}<p:bg><p:bgPr>{{ parts::solid(scene.ground) }}<a:effectLst/></p:bgPr></p:bg>{% endif %}
<p:spTree>{{ parts::tree_start() }}
{%- for shape in scene.shapes %}
{%- let id = self.id(&loop.index0) %}
{%- match shape %}
{%- when Shape::Panel(panel) %}
{%- if panel.role != Role::Backdrop || !self.is_slide() %}{% include "render/pptx/panel.xml" %}{% endif %}
{%- when Shape::Connector(connector) %}{% include "render/pptx/connector.xml" %}
{%- when Shape::Table(table) %}
{{ graphic_start(id, "Table", table, "table") }}<a:tbl><a:tblPr{% if table.has_header %} firstRow="1"{% endif %}/>
<a:tblGrid>{% for width in table.columns %}<a:gridCol w="{{ width.emu() }}"/>{% endfor %}</a:tblGrid>
{%- for row in table.rows %}
{%- let above = table.rows[..loop.index0].last() %}
<a:tr h="{{ row.height.emu() }}">
{%- for cell in row.cells %}
<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{{ text::paragraphs(cell, "mn", true, false) }}</a:txBody>
<a:tcPr marL="{{ table.padding.emu() }}" marR="{{ table.padding.emu() }}" marT="0" marB="0" anchor="ctr"><a:lnL w="0"><a:noFill/></a:lnL><a:lnR w="0"><a:noFill/></a:lnR>
{%- if let Some(above) = above %}<a:lnT w="{{ above.rule.width.emu() }}">{{ parts::solid(above.rule.color) }}</a:lnT>{% else %}<a:lnT w="0"><a:noFill/></a:lnT>{% endif -%}
<a:lnB w="{{ row.rule.width.emu() }}">{{ parts::solid(row.rule.color) }}</a:lnB>
{%- if let Some(fill) = row.fills[loop.index0] %}{{ parts::solid(fill) }}{% else %}<a:noFill/>{% endif -%}
</a:tcPr></a:tc>
{%- endfor %}
</a:tr>
{%- endfor %}
</a:tbl></a:graphicData></a:graphic></p:graphicFrame>
{%- when Shape::Picture(rect, picture) %}
{%- if let Some(link) = self.link(&loop.index0) %}
<p:pic><p:nvPicPr><p:cNvPr id="{{ id }}" name="Picture {{ id }}" descr="{{ picture.alt }}"/><p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>
<p:blipFill><a:blip r:embed="{{ link }}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
<p:spPr><a:xfrm>{{ parts::place(rect) }}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>
{%- endif %}
{%- when Shape::Icon(rect, icon, color) %}{% include "render/pptx/icon.xml" %}
{%- when Shape::Chart(chart) %}
{%- if let Some(chart_link) = self.link(&loop.index0) %}
{{ graphic_start(id, "Chart", chart, "chart") }}<c:chart xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" r:id="{{ chart_link }}"/></a:graphicData></a:graphic></p:graphicFrame>
{%- endif %}
{%- endmatch %}
{%- endfor %}
</p:spTree></p:cSld>
{%- match part %}
{%- when Part::Master { layout_links } %}
<p:clrMap {% if view.theme == domain::content::Theme::Dark %}bg1="dk1" tx1="lt1" bg2="dk2" tx2="lt2"{% else %}bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2"{% endif %} {{ parts::accents() }}/>
<p:sldLayoutIdLst>{% for link in layout_links %}<p:sldLayoutId id="{{ 2147483648_usize + loop.index }}" r:id="{{ link }}"/>{% endfor %}</p:sldLayoutIdLst>
<p:txStyles>
<p:titleStyle>{{ style(2800, 1, Color::Ink, "mj") }}</p:titleStyle>
<p:bodyStyle>{{ style(1600, 0, Color::Body, "mn") }}</p:bodyStyle>
<p:otherStyle>{{ style(1600, 0, Color::Body, "mn") }}</p:otherStyle>
</p:txStyles>
</p:sldMaster>
{%- when Part::Layout { .. } %}
<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sldLayout>
{%- when Part::Slide { .. } %}
<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sld>
{%- endmatch %}
