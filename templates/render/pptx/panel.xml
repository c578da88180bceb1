{%- let placeholder = self.placeholder(panel) %}
{%- let face = self.face(panel) %}
<p:sp><p:nvSpPr><p:cNvPr id="{{ id }}" name="{{ self.name(panel) }} {{ id }}">
{%- if panel.text.is_empty() -%}
{{ parts::decorative() }}
{%- endif -%}
</p:cNvPr>
{%- if let Some((kind, index)) = placeholder -%}
<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="{{ kind }}"{% if *index > 0 %} idx="{{ index }}"{% endif %}/></p:nvPr>
{%- else -%}
<p:cNvSpPr{% if panel.fill.is_none() && panel.stroke.is_none() %} txBox="1"{% endif %}/><p:nvPr/>
{%- endif -%}
</p:nvSpPr>
<p:spPr><a:xfrm>{{ parts::place(panel.rect) }}</a:xfrm>
{%- if !self.is_held(panel) %}
{%- match panel.form %}
{%- when Form::Rectangle %}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>
{%- when Form::Ellipse %}<a:prstGeom prst="ellipse"><a:avLst/></a:prstGeom>
{%- when Form::Pill %}<a:prstGeom prst="flowChartTerminator"><a:avLst/></a:prstGeom>
{%- when Form::Diamond %}<a:prstGeom prst="diamond"><a:avLst/></a:prstGeom>
{%- when Form::Decision -%}
<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst>
<a:cxn ang="3cd4"><a:pos x="hc" y="t"/></a:cxn><a:cxn ang="cd2"><a:pos x="l" y="vc"/></a:cxn><a:cxn ang="cd4"><a:pos x="hc" y="b"/></a:cxn><a:cxn ang="0"><a:pos x="r" y="vc"/></a:cxn>
</a:cxnLst><a:rect l="l" t="t" r="r" b="b"/><a:pathLst><a:path w="{{ panel.rect.w.emu() }}" h="{{ panel.rect.h.emu() }}">
{%- for (x, y) in panel.corners() %}{% if loop.first %}<a:moveTo>{% else %}<a:lnTo>{% endif %}<a:pt x="{{ x.emu() }}" y="{{ y.emu() }}"/>{% if loop.first %}</a:moveTo>{% else %}</a:lnTo>{% endif %}{% endfor -%}
<a:close/></a:path></a:pathLst></a:custGeom>
{%- endmatch %}
{%- if let Some(fill) = panel.fill %}{{ parts::solid(fill) }}{% else %}<a:noFill/>{% endif %}
{%- if let Some(stroke) = panel.stroke %}<a:ln w="{{ stroke.width.emu() }}">{{ parts::solid(stroke.color) }}</a:ln>{% else %}<a:ln><a:noFill/></a:ln>{% endif %}
{%- endif -%}
</p:spPr>
{%- if !panel.text.is_empty() %}
<p:txBody><a:bodyPr wrap="square" lIns="{{ self.side_inset(panel).emu() }}" tIns="{{ panel.padding.1.emu() }}" rIns="{{ self.side_inset(panel).emu() }}" bIns="{{ panel.padding.1.emu() }}" anchor="{% match panel.anchor %}{% when Anchor::Top %}t{% when Anchor::Middle %}ctr{% when Anchor::Bottom %}b{% endmatch %}"><a:noAutofit/></a:bodyPr>
<a:lstStyle>
{%- if !self.is_slide() -%}
<a:lvl1pPr marL="0" indent="0" {{ text::align(panel.text.paras[0]) }}><a:buNone/>{{ text::look("defRPr", panel.text.paras[0].lines[0].0[0], face) }}</a:lvl1pPr>
{%- endif -%}
</a:lstStyle>
{{ text::paragraphs(panel.text, face, panel.anchor == Anchor::Middle, self.is_page_number(panel)) }}
</p:txBody>
{%- endif -%}
</p:sp>
