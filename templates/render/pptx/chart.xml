{%- import "render/pptx/parts.xml" as parts -%}
{%- macro type_style(text, bold, color) -%}
<c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="{{ self.size(text) }}" b="{{ bold }}">{{ parts::solid(color) }}{{ parts::fonts("mn") }}</a:defRPr></a:pPr><a:endParaRPr lang="{{ view.locale() }}"/></a:p></c:txPr>
{%- endmacro -%}
{%- macro number_format() -%}
<c:numFmt formatCode="{{ data.format.as_deref().unwrap_or("General") }}" sourceLinked="0"/><c:spPr><a:noFill/></c:spPr>
{%- endmacro -%}
{%- macro value_only() -%}
<c:dLblPos val="outEnd"/><c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>
{%- endmacro -%}
{%- let count = chart.bars.len() -%}
{%- let first = &chart.bars[0] -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" {{ parts::namespaces() }}>
<c:roundedCorners val="0"/>
<c:chart><c:autoTitleDeleted val="1"/>
<c:plotArea>
<c:layout><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/><c:x val="{{ (chart.plot.x - chart.rect.x) / chart.rect.w }}"/><c:y val="0"/><c:w val="{{ chart.plot.w / chart.rect.w }}"/><c:h val="1"/></c:manualLayout></c:layout>
<c:barChart><c:barDir val="bar"/><c:grouping val="clustered"/><c:varyColors val="0"/>
<c:ser><c:idx val="0"/><c:order val="0"/>
<c:tx><c:strRef><c:f>Sheet1!$B$1</c:f><c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>{{ chart.name }}</c:v></c:pt></c:strCache></c:strRef></c:tx>
<c:spPr>{{ parts::solid(Color::Control) }}</c:spPr><c:invertIfNegative val="0"/>
{%- for bar in chart.bars %}
<c:dPt><c:idx val="{{ loop.index0 }}"/><c:invertIfNegative val="0"/><c:bubble3D val="0"/><c:spPr>{{ parts::solid(bar.color) }}</c:spPr></c:dPt>
{%- endfor %}
<c:dLbls>
{%- for bar in chart.bars %}
{%- let ink = bar.value_color() %}
<c:dLbl><c:idx val="{{ loop.index0 }}"/>
{%- if data.format.is_none() -%}
<c:tx><c:rich><a:bodyPr wrap="none"/><a:lstStyle/><a:p><a:r><a:rPr lang="{{ view.locale() }}" sz="{{ self.size(bar.value) }}" b="1">{{ parts::solid(ink) }}{{ parts::fonts("mn") }}</a:rPr><a:t>{{ bar.value.plain() }}</a:t></a:r></a:p></c:rich></c:tx>
{%- endif -%}
{{ number_format() }}{{ type_style(bar.value, 1, ink) }}{{ value_only() }}</c:dLbl>
{%- endfor %}
{{ number_format() }}{{ type_style(first.value, 1, Color::Body) }}{{ value_only() }}
</c:dLbls>
<c:cat><c:strRef><c:f>Sheet1!$A$2:$A${{ count + 1 }}</c:f><c:strCache><c:ptCount val="{{ count }}"/>
{%- for bar in chart.bars %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ bar.label.plain() }}</c:v></c:pt>{% endfor -%}
</c:strCache></c:strRef></c:cat>
<c:val><c:numRef><c:f>Sheet1!$B$2:$B${{ count + 1 }}</c:f><c:numCache><c:formatCode>General</c:formatCode><c:ptCount val="{{ count }}"/>
{%- for number in data.numbers %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ number }}</c:v></c:pt>{% endfor -%}
</c:numCache></c:numRef></c:val>
</c:ser>
<c:gapWidth val="{{ self.gap() }}"/><c:axId val="1"/><c:axId val="2"/>
</c:barChart>
<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="maxMin"/></c:scaling><c:delete val="0"/><c:axPos val="l"/><c:numFmt formatCode="General" sourceLinked="0"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
<c:spPr><a:ln w="12700">{{ parts::solid(Color::Control) }}</a:ln></c:spPr>{{ type_style(first.label, 0, Color::Ink) }}
<c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/><c:noMultiLvlLbl val="1"/></c:catAx>
<c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/><c:max val="{{ data.range.1 }}"/><c:min val="{{ data.range.0 }}"/></c:scaling><c:delete val="1"/><c:axPos val="t"/><c:numFmt formatCode="General" sourceLinked="0"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/><c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/></c:valAx>
<c:spPr><a:noFill/></c:spPr>
</c:plotArea>
<c:plotVisOnly val="1"/></c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
<c:externalData r:id="{{ workbook_link }}"><c:autoUpdate val="0"/></c:externalData>
</c:chartSpace>
