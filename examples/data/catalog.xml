<?xml version="1.0" encoding="UTF-8"?>
<catalog>
  <product id="1">
    <name>Desk lamp</name>
    <price currency="EUR">24.90</price>
    <tag>light</tag>
    <tag>office</tag>
  </product>
  <product id="2">
    <name><![CDATA[Pen & ink]]></name>
    <price currency="PLN">12.00</price>
    <tag>office</tag>
  </product>
</catalog>
