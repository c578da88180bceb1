{%- import "render/pptx/parts.xml" as parts -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<p:presentation {{ parts::namespaces() }}>
<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="{{ master }}"/></p:sldMasterIdLst>
<p:notesMasterIdLst><p:notesMasterId r:id="{{ notes_master }}"/></p:notesMasterIdLst>
<p:sldIdLst>{% for slide in slides %}<p:sldId id="{{ 256 + loop.index0 }}" r:id="{{ slide }}"/>{% endfor %}</p:sldIdLst>
<p:sldSz cx="12192000" cy="6858000"/>
<p:notesSz cx="6858000" cy="9144000"/>
<p:defaultTextStyle><a:lvl1pPr><a:defRPr sz="1600"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill>{{ parts::fonts("mn") }}</a:defRPr></a:lvl1pPr></p:defaultTextStyle>
</p:presentation>
