{%- import "render/pptx/parts.xml" as parts -%}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<{{ root|safe }} {{ parts::namespaces() }}/>
