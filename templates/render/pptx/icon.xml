{%- let unit = Icon::SIZE.hundredths() %}
<p:sp><p:nvSpPr><p:cNvPr id="{{ id }}" name="Icon {{ id }}">{{ parts::decorative() }}</p:cNvPr><p:cNvSpPr/><p:nvPr/></p:nvSpPr>
<p:spPr><a:xfrm>{{ parts::place(rect) }}</a:xfrm>
<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/><a:rect l="l" t="t" r="r" b="b"/><a:pathLst><a:path w="{{ unit }}" h="{{ unit }}" fill="none">
{%- for step in icon.steps %}
{%- match step %}
{%- when Step::Move(to) %}<a:moveTo>{{ parts::point(to) }}</a:moveTo>
{%- when Step::Line(to) %}<a:lnTo>{{ parts::point(to) }}</a:lnTo>
{%- when Step::Curve(points) %}<a:cubicBezTo>{% for to in points %}{{ parts::point(to) }}{% endfor %}</a:cubicBezTo>
{%- when Step::Close %}<a:close/>
{%- endmatch %}
{%- endfor -%}
</a:path></a:pathLst></a:custGeom><a:noFill/>
<a:ln w="{{ (Icon::STROKE * rect.w / Icon::SIZE).emu() }}" cap="rnd">{{ parts::solid(color) }}<a:round/></a:ln></p:spPr></p:sp>
