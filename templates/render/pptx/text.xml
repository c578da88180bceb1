{%- import "render/pptx/parts.xml" as parts -%}

{% macro align(para) -%}
algn="{% match para.align %}{% when Align::Left %}l{% when Align::Center %}ctr{% when Align::Right %}r{% endmatch %}"
{%- endmacro %}

{% macro look(tag, run, set) -%}
<a:{{ tag }} lang="{{ view.locale() }}" sz="{{ run.size.hundredths() }}" b="{% if run.bold %}1{% else %}0{% endif %}"{% if set.is_empty() %} cap="none" spc="0"{% endif %}>{{ parts::solid(run.color) }}{% if !set.is_empty() %}{{ parts::fonts(set) }}{% endif %}</a:{{ tag }}>
{%- endmacro %}

{#- No line is broken by hand, so the text wraps again when it is edited. -#}
{% macro paragraphs(block, set, is_centered, is_page_number) -%}
{% for para in block.paras -%}
<a:p><a:pPr marL="{{ para.indent.emu() }}" indent="{% if para.number.is_some() %}-{{ para.indent.emu() }}{% else %}0{% endif %}"{% if block.continues_an_item(para) %} lvl="1"{% endif %} {{ align(para) }}>
  {%- if !is_centered || block.lines().count() > 1 %}<a:lnSpc><a:spcPts val="{{ para.leading.hundredths() }}"/></a:lnSpc>{% endif -%}
  <a:spcBef><a:spcPts val="{{ para.gap.hundredths() }}"/></a:spcBef>{% if set.is_empty() %}<a:spcAft><a:spcPts val="0"/></a:spcAft>{% endif %}
  {%- if para.number.is_some() %}<a:buClr>{{ parts::scheme(Color::Accent) }}</a:buClr><a:buFont typeface="+mj-lt"/><a:buAutoNum type="arabicPeriod"/>
  {%- else if set.is_empty() || block.continues_an_item(para) %}<a:buNone/>{% endif %}</a:pPr>
  {%- for run in para.runs() %}
    {%- if is_page_number -%}
      <a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum">{{ look("rPr", run, set) }}<a:t>{{ run.text }}</a:t></a:fld>
    {%- else -%}
      <a:r>{{ look("rPr", run, set) }}<a:t>{{ run.text }}</a:t></a:r>
    {%- endif %}
  {%- endfor -%}
</a:p>
{%- else %}<a:p><a:endParaRPr lang="{{ view.locale() }}" sz="1400"/></a:p>
{%- endfor %}
{%- endmacro %}
