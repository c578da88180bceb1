{%- macro start(style) %}<w:p><w:pPr><w:pStyle w:val="{{ style }}"/></w:pPr>{% endmacro -%}
{%- macro words(text) %}<w:t xml:space="preserve">{{ text }}</w:t>{% endmacro -%}
{%- macro plain(style, text) %}{{ start(style) }}<w:r>{{ words(text) }}</w:r></w:p>{% endmacro -%}
{%- macro runs(rich) -%}
{% for piece in rich.0 -%}
{% if let Some(number) = piece.cite -%}
<w:hyperlink w:anchor="source{{ number }}"><w:r><w:rPr><w:rStyle w:val="Citation"/></w:rPr>{{ words(piece.text) }}</w:r></w:hyperlink>
{%- else -%}
<w:r><w:rPr>{% if piece.bold == Some(true) %}<w:b/>{% endif %}{% if let Some(color) = piece.color %}<w:color w:val="{{ color.hex(theme) }}"/>{% endif %}</w:rPr>{{ words(piece.text) }}</w:r>
{%- endif %}
{%- endfor %}
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture">
<w:body>
{{ plain("Title", view.title()) }}
{{ plain("Subtitle", view.byline()) }}
{%- for notice in view.notices() %}
{{ plain("Notice", notice) }}
{%- endfor %}
{%- for part in parts %}
{%- let number = loop.index %}
{%- if let Some(picture) = self.picture(&loop.index0) %}
{{ start("Figure") }}<w:r><w:drawing><wp:inline><wp:extent cx="{{ picture.width.emu() }}" cy="{{ picture.height.emu() }}"/><wp:docPr id="{{ number }}" name="Picture {{ number }}" descr="{{ picture.alt }}"/>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic><pic:nvPicPr><pic:cNvPr id="{{ number }}" name="Picture {{ number }}"/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill><a:blip r:embed="{{ picture.link }}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{{ picture.width.emu() }}" cy="{{ picture.height.emu() }}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>
</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>
{%- endif %}
{%- match part %}
{%- when Part::Heading(text) %}
{{ start("Heading1") }}{{ runs(text) }}</w:p>
{%- when Part::Subheading(text) %}
{{ start("Heading2") }}{{ runs(text) }}</w:p>
{%- when Part::Suggestion(text) %}
{{ start("Suggestion") }}{{ runs(text) }}</w:p>
{%- when Part::Paragraph(passage) %}
<w:p>{% if let Some(Part::Figure { .. }) = parts[loop.index..].first() %}<w:pPr><w:keepNext/></w:pPr>{% endif %}{{ runs(passage) }}</w:p>
{%- when Part::Callout(passage) %}
{{ start("Callout") }}{{ runs(passage) }}</w:p>
{%- when Part::List { ordered, items } %}
{%- for item in items %}
<w:p><w:pPr><w:pStyle w:val="List{% if ordered %}Number{% else %}Bullet{% endif %}"/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="{% if ordered %}{{ number + 1 }}{% else %}1{% endif %}"/></w:numPr></w:pPr>{{ runs(item) }}</w:p>
{%- endfor %}
{%- when Part::Table(table) %}
{%- if let Some(chart) = table.chart %}
{{ start("Caption") }}{{ runs(chart.caption) }}</w:p>
{%- endif %}
{%- if table.is_shown() %}
<w:tbl><w:tblPr><w:tblStyle w:val="Facts"/><w:tblW w:w="5000" w:type="pct"/><w:tblLayout w:type="fixed"/><w:tblLook w:val="0620"/></w:tblPr>
{%- let widths = table.widths() %}
<w:tblGrid>{% for width in widths.iter() %}<w:gridCol w:w="{{ width.twips() }}"/>{% endfor %}</w:tblGrid>
<w:tr><w:trPr><w:tblHeader/></w:trPr>{% for heading in table.header %}<w:tc><w:tcPr><w:tcW w:w="{{ widths[loop.index0].twips() }}" w:type="dxa"/></w:tcPr>{{ plain("TableHeading", heading) }}</w:tc>{% endfor %}</w:tr>
{%- for row in table.rows %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>{% for cell in row %}<w:tc><w:tcPr><w:tcW w:w="{{ widths[loop.index0].twips() }}" w:type="dxa"/></w:tcPr>{{ start("TableText") }}{{ runs(cell) }}</w:p></w:tc>{% endfor %}</w:tr>
{%- endfor %}
</w:tbl>{{ start("AfterTable") }}</w:p>
{%- endif %}
{%- when Part::Figure { caption, .. } %}
{{ start("Caption") }}{{ runs(caption) }}</w:p>
{%- endmatch %}
{%- endfor %}
{%- for origin in origins %}
{%- if loop.first %}
{{ plain("SourceHeading", view.say(Label::Sources)) }}
{%- endif %}
{{ start("Source") }}{% for (number, _) in origin.places %}<w:bookmarkStart w:id="{{ number }}" w:name="source{{ number }}"/><w:bookmarkEnd w:id="{{ number }}"/>{% endfor %}<w:r>{{ words(origin.line(view)) }}</w:r></w:p>
{%- endfor %}
<w:sectPr><w:footerReference w:type="default" r:id="{{ footer_link }}"/><w:pgSz w:w="{{ self::PAGE.0.twips() }}" w:h="{{ self::PAGE.1.twips() }}"/>
<w:pgMar{% for side in ["top", "right", "bottom", "left"] %} w:{{ side }}="{{ self::MARGIN.twips() }}"{% endfor %} w:header="600" w:footer="600" w:gutter="0"/></w:sectPr>
</w:body>
</w:document>
