{%- import "render/pptx/parts.xml" as parts -%}
{%- macro type_style(size, bold, ink, turn = 0, wraps = true) -%}
<c:txPr><a:bodyPr rot="{{ turn }}" vert="horz"{% if !wraps %} wrap="none"{% endif %}/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="{{ size.hundredths() }}" b="{% if bold %}1{% else %}0{% endif %}">{{ parts::solid(ink) }}{{ parts::fonts("mn") }}</a:defRPr></a:pPr><a:endParaRPr lang="{{ view.locale() }}"/></a:p></c:txPr>
{%- endmacro -%}
{%- macro shows(value, percent) -%}
<c:showLegendKey val="0"/><c:showVal val="{% if value %}1{% else %}0{% endif %}"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="{% if percent %}1{% else %}0{% endif %}"/><c:showBubbleSize val="0"/>
{%- endmacro -%}
{%- let count = chart.categories.len() -%}
{%- let is_line = chart.kind == Plot::Line -%}
{%- let is_donut = chart.kind == Plot::Donut -%}
{%- let is_bars = !is_line && !is_donut -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" {{ parts::namespaces() }}>
<c:roundedCorners val="0"/>
<c:chart><c:autoTitleDeleted val="1"/>
<c:plotArea>
<c:layout><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/><c:x val="{{ (chart.plot.x - chart.rect.x) / chart.rect.w }}"/><c:y val="{{ (chart.plot.y - chart.rect.y) / chart.rect.h }}"/><c:w val="{{ chart.plot.w / chart.rect.w }}"/><c:h val="{{ chart.plot.h / chart.rect.h }}"/></c:manualLayout></c:layout>
{%- if is_line %}<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>
{%- else if is_donut %}<c:doughnutChart><c:varyColors val="1"/>
{%- else %}<c:barChart><c:barDir val="{% if chart.is_sideways() %}bar{% else %}col{% endif %}"/><c:grouping val="{% if chart.is_stacked() %}stacked{% else %}clustered{% endif %}"/><c:varyColors val="0"/>
{%- endif %}
{%- for series in chart.series %}
{%- let column = self.column(&loop.index0) %}
<c:ser><c:idx val="{{ loop.index0 }}"/><c:order val="{{ loop.index0 }}"/>
<c:tx><c:strRef><c:f>Sheet1!${{ column }}$1</c:f><c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>{{ series.name }}</c:v></c:pt></c:strCache></c:strRef></c:tx>
<c:spPr>
{%- if let Some(own) = series.color %}
{%- if chart.is_limit(series) %}<a:ln w="19050">{{ parts::solid(own) }}<a:prstDash val="dash"/></a:ln>
{%- else if is_line %}<a:ln w="31750" cap="rnd">{{ parts::solid(own) }}<a:round/></a:ln>{% else %}{{ parts::solid(own) }}{% endif %}
{%- else %}<a:noFill/><a:ln><a:noFill/></a:ln>{% endif -%}
</c:spPr>
{%- if is_line %}<c:marker><c:symbol val="none"/></c:marker>{% else if is_bars %}<c:invertIfNegative val="0"/>{% endif %}
{%- for datum in series.data %}
{%- if let Some(own) = datum.color %}
<c:dPt><c:idx val="{{ loop.index0 }}"/>
{%- if is_line %}<c:marker><c:symbol val="circle"/><c:size val="9"/><c:spPr>{{ parts::solid(own) }}<a:ln><a:noFill/></a:ln></c:spPr></c:marker><c:bubble3D val="0"/>
{%- else if is_donut %}<c:bubble3D val="0"/><c:spPr>{{ parts::solid(own) }}<a:ln w="25400">{{ parts::solid(Color::Surface) }}</a:ln></c:spPr>
{%- else %}<c:invertIfNegative val="0"/><c:bubble3D val="0"/><c:spPr>{{ parts::solid(own) }}</c:spPr>
{%- endif -%}
</c:dPt>
{%- endif %}
{%- endfor %}
<c:dLbls>
{%- for datum in series.data %}
{%- if let Some(label) = datum.label %}
<c:dLbl><c:idx val="{{ loop.index0 }}"/>
{%- if self.is_fixed(datum, label) -%}
<c:tx><c:rich><a:bodyPr wrap="none"/><a:lstStyle/><a:p><a:r><a:rPr lang="{{ view.locale() }}" sz="{{ label.size.hundredths() }}" b="{% if label.bold %}1{% else %}0{% endif %}">{{ parts::solid(label.color) }}{{ parts::fonts("mn") }}</a:rPr><a:t>{{ label.text }}</a:t></a:r></a:p></c:rich></c:tx>
{%- endif -%}
<c:numFmt formatCode="{{ self.format() }}" sourceLinked="0"/><c:spPr><a:noFill/></c:spPr>{{ type_style(label.size, label.bold, label.color, 0, false) }}
{%- if let Some(place) = self.label_place(datum) %}<c:dLblPos val="{{ place }}"/>{% endif %}{{ shows(!is_donut, is_donut) }}</c:dLbl>
{%- endif %}
{%- endfor %}
{{ shows(false, false) }}
</c:dLbls>
<c:cat><c:strRef><c:f>Sheet1!$A$2:$A${{ count + 1 }}</c:f><c:strCache><c:ptCount val="{{ count }}"/>
{%- for category in chart.categories %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ category }}</c:v></c:pt>{% endfor -%}
</c:strCache></c:strRef></c:cat>
<c:val><c:numRef><c:f>Sheet1!${{ column }}$2:${{ column }}${{ count + 1 }}</c:f><c:numCache><c:formatCode>General</c:formatCode><c:ptCount val="{{ count }}"/>
{%- for datum in series.data %}{% if let Some(value) = datum.value %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ self.number(value) }}</c:v></c:pt>{% endif %}{% endfor -%}
</c:numCache></c:numRef></c:val>
{%- if is_line %}<c:smooth val="0"/>{% endif -%}
</c:ser>
{%- endfor %}
{%- if is_donut %}
<c:firstSliceAng val="0"/><c:holeSize val="{{ Chart::HOLE.hundredths() }}"/></c:doughnutChart>
{%- else %}
{%- if is_line %}<c:marker val="1"/><c:axId val="1"/><c:axId val="2"/></c:lineChart>
{%- else %}<c:gapWidth val="{{ self.gap() }}"/>{% if chart.is_stacked() %}<c:overlap val="100"/>{% endif %}<c:axId val="1"/><c:axId val="2"/></c:barChart>
{%- endif %}
<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="{% if chart.is_sideways() %}maxMin{% else %}minMax{% endif %}"/></c:scaling><c:delete val="0"/><c:axPos val="{% if chart.is_sideways() %}l{% else %}b{% endif %}"/><c:numFmt formatCode="General" sourceLinked="0"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="{% if chart.labels.is_empty() %}none{% else %}low{% endif %}"/>
<c:spPr><a:ln w="12700">{% if self.has_axis_line() %}{{ parts::solid(Color::Control) }}{% else %}<a:noFill/>{% endif %}</a:ln></c:spPr>{{ type_style(self.category_size(), false, Color::Body, self.turn()) }}
<c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/><c:tickLblSkip val="{{ self.skip() }}"/><c:noMultiLvlLbl val="1"/></c:catAx>
<c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/><c:max val="{{ self.number(&chart.range.1) }}"/><c:min val="{{ self.number(&chart.range.0) }}"/></c:scaling><c:delete val="{% if chart.step.is_some() %}0{% else %}1{% endif %}"/><c:axPos val="{% if chart.is_sideways() %}t{% else %}l{% endif %}"/>
{%- if chart.step.is_some() %}<c:majorGridlines><c:spPr><a:ln w="9525">{{ parts::solid(Color::Rule) }}</a:ln></c:spPr></c:majorGridlines>{% endif -%}
<c:numFmt formatCode="{{ self.grid_format() }}" sourceLinked="0"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/><c:spPr><a:ln><a:noFill/></a:ln></c:spPr>{{ type_style(chart.text_size, false, Color::Muted) }}<c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/>
{%- if let Some(step) = chart.step %}<c:majorUnit val="{{ self.number(step) }}"/>{% endif %}</c:valAx>
{%- endif %}
<c:spPr><a:noFill/></c:spPr>
</c:plotArea>
<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
<c:externalData r:id="{{ workbook_link }}"><c:autoUpdate val="0"/></c:externalData>
</c:chartSpace>
