{%- for leg in self.legs(connector, &id) %}
{%- if let Some(joint) = leg.joint %}
<p:sp><p:nvSpPr><p:cNvPr id="{{ leg.id + 1 }}" name="Joint {{ leg.id + 1 }}">{{ parts::decorative() }}</p:cNvPr><p:cNvSpPr/><p:nvPr/></p:nvSpPr>
<p:spPr><a:xfrm>{{ parts::place(joint) }}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln></p:spPr>
<p:txBody><a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0"><a:noAutofit/></a:bodyPr><a:lstStyle/><a:p/></p:txBody></p:sp>
{%- endif %}
<p:cxnSp><p:nvCxnSpPr><p:cNvPr id="{{ leg.id }}" name="Line {{ leg.id }}"{% if leg.arrow.is_some() %} descr="{{ connector.alt }}">{% else %}>{{ parts::decorative() }}{% endif %}</p:cNvPr><p:cNvCxnSpPr>
{%- if let Some([start, end]) = leg.glue -%}
<a:stCxn id="{{ start.0 }}" idx="{{ start.1 }}"/><a:endCxn id="{{ end.0 }}" idx="{{ end.1 }}"/>
{%- endif -%}
</p:cNvCxnSpPr><p:nvPr/></p:nvCxnSpPr>
<p:spPr><a:xfrm{% if leg.flip_h %} flipH="1"{% endif %}{% if leg.flip_v %} flipV="1"{% endif %}>{{ parts::place(leg.frame) }}</a:xfrm>
<a:prstGeom prst="{% if leg.is_bent %}bentConnector2{% else %}straightConnector1{% endif %}"><a:avLst/></a:prstGeom>
<a:ln w="{{ connector.stroke.width.emu() }}">{{ parts::solid(connector.stroke.color) }}{% if connector.stroke.dashed %}<a:prstDash val="dash"/>{% endif %}{% if let Some(end) = leg.arrow %}<a:{{ end }} type="triangle" w="lg" len="med"/>{% endif %}</a:ln>
</p:spPr></p:cxnSp>
{%- endfor %}
